import { FAILS_ON_BASE_HINT } from '../guard/sandbox/hint.ts';
import { type Audit, audit } from './audit/audit.ts';
import type { CheckResult, Gate } from './check.ts';
import type { EvidenceContext, LaneResult } from './context.ts';
import { crossTests } from './cross/cross-tests.ts';
import { earlyProof } from './early-proof.ts';
import { EVIDENCE_FORMAT, type Evidence, type LaneEvidence, type SetupFault } from './evidence.ts';
import { type GateContext, runGates } from './gates/named-gates.ts';
import { pastOtherSteps } from './gates/other-steps.ts';
import { hiddenTestProofs, openHiddenTests, runHiddenTests } from './hidden-tests.ts';
import { type BaseTests, classifyBaseTests, laneEvidence } from './qualify.ts';
import { compareBaseTests } from './questioned-tests.ts';
import { contenders } from './ranking/rule.ts';
import { failedInSandbox, isRedIn } from './run/check-run.ts';
import { CheckRunner, type CheckRunnerOptions, type Overlay, type RunJob } from './run/check-runner.ts';
import { runConfirmed, withoutCollisions } from './run/confirm.ts';
import { baseJob, checkAll, laneJob } from './run/first-checks.ts';
import { sampleOf } from './sample.ts';
import { setupFaultOf, sharedSetupFault } from './setup-fault.ts';
import { TestSourceSplit } from './sides/test-source-split.ts';
import { labelOf } from './test-result.ts';
import type { ProvenBy } from './verdict.ts';

export type { LaneResult };

export interface RefereeOptions extends CheckRunnerOptions {
  /** A folder of tests that no lane sees, laid out like the start folder. */
  hiddenTests?: string;
  gates?: readonly Gate[];
}

/** What is known of the lanes before they meet each other's tests. The lists are in the lanes' order. */
interface Qualified {
  context: EvidenceContext;
  baseTests: BaseTests;
  audits: Audit[];
  lanes: LaneEvidence[];
  gated: Awaited<ReturnType<typeof runGates>>;
}

/** Gathers the evidence on results that share a base. It runs everything in copies, and keeps each run's result. */
export class Referee {
  readonly #options: RefereeOptions;
  readonly #hiddenTests: Overlay | null;
  readonly #runner: CheckRunner;
  #split: TestSourceSplit | undefined;

  constructor(options: RefereeOptions) {
    const { hiddenTests, project, check } = options;
    this.#options = options;
    this.#hiddenTests = hiddenTests && check ? openHiddenTests(hiddenTests, project.subdir) : null;
    this.#runner = new CheckRunner(options);
  }

  /** Checks the base. Call it while the lanes work, and `gather` has one run less to wait for. */
  async checkBase(): Promise<CheckResult & { setupFault: SetupFault | null }> {
    const run = await this.#runner.untilCancelled()(baseJob(this.#options.base.tree));
    return { state: run.state, output: run.output, setupFault: setupFaultOf(run) };
  }

  /** Checks one result, and again if it fails, unless the base fails the same tests. While lanes work, `gather` does that. */
  async checkLane(result: LaneResult): Promise<CheckResult> {
    const run = this.#runner.untilCancelled();
    const onBase = baseJob(this.#options.base.tree);
    const first = await run(laneJob(result));
    if (this.#options.areLanesWorking?.()) return { state: first.state, output: first.output };
    const base = first.state === 'failed' && this.#runner.has(onBase) ? await run(onBase) : null;
    const own = await runConfirmed(run, laneJob(result), (test) => base !== null && isRedIn(base, test));
    const isSuspect = failedInSandbox(own) && failedInSandbox(await run(onBase));
    return { state: own.state, output: isSuspect ? `${own.output}\n\n${FAILS_ON_BASE_HINT}` : own.output };
  }

  /**
   * Makes the first runs that `gather` will need of these lanes, while others still work. A failure is confirmed only
   * once the machine is quiet, and hidden tests are not put on disk where an agent at work could find them.
   */
  async runAhead(ended: readonly LaneResult[]): Promise<void> {
    const run = this.#runner.untilCancelled();
    const firstRunsOnly: RunJob = async ({ rerun, alone, ...job }) => {
      if (job.overlay || (alone && !rerun)) throw new Error('this run has to wait for the last lane');
      return run(job);
    };
    await Promise.allSettled([this.#gather(firstRunsOnly, ended, [])]);
  }

  /** What proves one result while other lanes still work, or null. It runs the hidden tests, and rejects once none works. */
  async prove(result: LaneResult): Promise<ProvenBy | null> {
    const run = this.#runner.untilCancelled();
    const besideLanes: RunJob = async (job) => {
      if (!this.#options.areLanesWorking?.()) throw new Error('no lane is left to stop');
      return run(job.rerun || job.alone ? { ...job, provisional: true } : job);
    };
    const [onBase, own] = await Promise.all([run(baseJob(this.#options.base.tree)), run(laneJob(result))]);
    if (!this.#hiddenTests && (onBase.state !== 'failed' || own.state !== 'passed')) return null;
    const { context, baseTests, audits, lanes, gated } = await this.#qualify(besideLanes, [result], []);
    const [[audit], [evidence], [gates = []]] = [audits, lanes, gated.lanes];
    if (!audit || !evidence) return null;
    return earlyProof(context, { base: baseTests.run, audit, evidence, gates }, this.#hiddenTests);
  }

  /** Checks the base and each lane, then runs the hidden tests, then crosses the lanes that are left. */
  gather(results: readonly LaneResult[], calledOutdated: readonly string[] = []): Promise<Evidence> {
    const gathering = this.#gather(withoutCollisions(this.#runner.untilCancelled()), results, calledOutdated);
    return gathering.finally(() => this.#runner.resetProgress());
  }

  /** Calls that are running reject. The referee can be used again. */
  cancel(): void {
    this.#runner.cancel();
  }

  /** Ends every check and removes the copies. */
  close(): Promise<void> {
    return this.#runner.close();
  }

  async #qualify(
    runJob: RunJob,
    results: readonly LaneResult[],
    calledOutdated: readonly string[],
  ): Promise<Qualified> {
    const { project, check, gates = [] } = this.#options;
    const baseTree = this.#options.base.tree;
    this.#split ??= await TestSourceSplit.open(project, baseTree, check?.command ?? '');
    const plain: GateContext = { baseTree, subdir: project.subdir, run: runJob, split: this.#split };
    const [first, gated] = await Promise.all([
      checkAll(plain.run, plain.baseTree, results),
      runGates(plain, gates, results),
    ]);
    const { base } = first;
    const { run, lanes: checked } = await pastOtherSteps(plain, check, first);
    const context = { ...plain, run };
    const audits = await Promise.all(checked.map(({ result, run }) => audit(context, result, { base, run })));
    const baseTests = classifyBaseTests(base, audits, calledOutdated);
    const hidden = await Promise.all(
      audits.map((lane) => runHiddenTests(context, lane, baseTests.setAside, this.#hiddenTests)),
    );
    const lanes = audits.map((lane, index) => laneEvidence(lane, baseTests, hidden[index] ?? null));
    return { context, baseTests, audits, lanes, gated };
  }

  async #gather(runJob: RunJob, results: readonly LaneResult[], calledOutdated: readonly string[]): Promise<Evidence> {
    const { check, gates = [] } = this.#options;
    const { context, baseTests, audits, lanes, gated } = await this.#qualify(runJob, results, calledOutdated);
    const base = baseTests.run;
    const left = new Set(contenders(lanes).map(({ id }) => id));
    const crossing = audits.filter(({ result }) => left.has(result.id));
    const { columns, ...crossed } = await crossTests(context, base, crossing);
    const { questioned, proofs: fixes } = await compareBaseTests(context, baseTests, audits, columns);
    const byTests = [...fixes, ...crossed.proofs];
    const byHiddenTests = await hiddenTestProofs(context, { base, lanes, known: byTests }, this.#hiddenTests);
    const anyPassed = lanes.some((lane) => lane.check === 'passed' && !lane.disqualification);
    const setupFault = sharedSetupFault(
      base,
      audits.map((lane) => lane.run),
      lanes,
    );
    return {
      format: EVIDENCE_FORMAT,
      check,
      base: base.state,
      ...(failedInSandbox(base) && !anyPassed && { sandboxSuspected: true }),
      ...(setupFault && { setupFault }),
      ...(gates.length > 0 && { gates: gated.gates }),
      setAside: sampleOf(baseTests.setAside.map(labelOf)),
      lanes: lanes.map((lane, index) => ({
        ...lane,
        ...(gates.length > 0 && { gates: gated.lanes[index] }),
        ownTests: columns.find(({ author }) => author.result.id === lane.id)?.kind ?? null,
      })),
      ...crossed,
      questioned,
      proofs: [...byTests, ...byHiddenTests],
    };
  }
}
