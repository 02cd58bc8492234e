import { resolve } from 'node:path';
import { cannotSee, type Image } from '../../events/attachment.ts';
import { noEffortSetting } from '../../events/effort.ts';
import { describeError, UsageError } from '../../events/errors.ts';
import { WriteRegion } from '../../guard/write-region.ts';
import type { ChildOptions, Exit } from '../../process/child.ts';
import { isScript } from '../../process/find-program.ts';
import { readPaced } from '../../process/paced-reader.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { AgentDriver, type AgentResult, NEW_CONTEXT } from '../agent/agent-driver.ts';
import { type AgentOptions, type AgentProcess, agentEnvironment, fillIn, launch } from '../agent/launch.ts';
import { type AgentTurn, type Ending, failure } from '../agent/turn.ts';
import { Permissions } from './permissions.ts';
import { StreamJsonTranslation } from './stream-json.ts';
import { translateText } from './text.ts';
import type { Translation, TranslationContext } from './translation.ts';
import { TwoWayInput } from './two-way.ts';

const TRANSLATIONS = {
  'stream-json': (context: TranslationContext): Translation => new StreamJsonTranslation(context),
  text: translateText,
};

/** A saved session may come from an imported cohort, and its id becomes an argument. It must not look like a flag. */
const SESSION_ID = /^\w[\w.-]*$/;

/** The subtype of Claude Code's result when `--max-budget-usd` has stopped it. */
const OUT_OF_BUDGET = 'error_max_budget_usd';
const ONE_WAY =
  'the agent did not take its input as stream-json, so in this turn it cannot be steered or ask permission';

interface Resume {
  args: string[];
  /** What the session had cost before. */
  costUsd: number;
}

interface Run {
  outcome: AgentResult;
  /** If not, it has spent nothing, and can be started again another way. */
  began: boolean;
}

/** An agent that is started afresh for each turn, and prints stream-json or text. */
export class ExternalAgentDriver extends AgentDriver {
  tools: readonly string[] = [];
  readonly #options: AgentOptions;
  readonly #translate: (context: TranslationContext) => Translation;
  #input: TwoWayInput | null = null;

  constructor(profile: ExternalProfile, options: AgentOptions) {
    super(profile);
    if (profile.protocol === 'acp') throw new UsageError(`profile "${profile.name}" speaks ACP`, ['use AcpDriver']);
    this.#translate = TRANSLATIONS[profile.protocol];
    this.#options = { ...options, workdir: resolve(options.workdir) };
  }

  override steer(text: string, images?: readonly Image[]): void {
    if (this.#input) this.#input.steer(text, images);
    else super.steer(text);
  }

  protected async work(task: string, turn: AgentTurn): Promise<AgentResult> {
    const { name, resumeArgs, effortArgs } = this.profile;
    if (this.#options.effort && !effortArgs && !this.hasEarlierTurns) turn.note(noEffortSetting(name));
    const { id = '', costUsd = 0 } = this.session ?? {};
    if (resumeArgs && SESSION_ID.test(id)) {
      const { outcome, began } = await this.#start(task, turn, { args: fillIn(resumeArgs, { session: id }), costUsd });
      // An agent that has lost the session fails before it begins, and so before it has spent anything.
      if (began || outcome.error === null || turn.stoppedBy) return outcome;
    }
    if (resumeArgs && this.hasEarlierTurns) turn.note(NEW_CONTEXT);
    return (await this.#start(task, turn, null)).outcome;
  }

  /** Runs the agent with two-way input if it takes that, and else with the task alone. */
  async #start(task: string, turn: AgentTurn, resume: Resume | null): Promise<Run> {
    const { name, twoWayArgs, stdin } = this.profile;
    const { workdir, root = workdir, writeRegion } = this.#options;
    const { images = [] } = turn.extras;
    if (twoWayArgs) {
      const agent = this.#launch(task, turn, [...twoWayArgs, ...(resume?.args ?? [])], { keepStdin: true });
      const permissions = new Permissions(turn, new WriteRegion(root, writeRegion));
      const input = new TwoWayInput(agent.child, turn, permissions, task);
      if (isScript(this.profile.command[0] ?? '', agentEnvironment(this.profile, this.#options)))
        input.giveUpUnlessAnswered();
      const { outcome, began } = await this.#follow(agent, turn, resume, input);
      const facts = {
        ...outcome.facts,
        auto_approved: permissions.autoApproved,
        refused_writes: permissions.refusedWrites,
      };
      if (!input.wasIgnored || turn.stoppedBy) return { outcome: { ...outcome, facts }, began };
      turn.note(ONE_WAY);
    }
    if (images.length > 0) turn.note(cannotSee(name, images));
    const agent = this.#launch(task, turn, resume?.args ?? [], { input: stdin ? task : undefined });
    return this.#follow(agent, turn, resume, null);
  }

  #launch(
    task: string,
    turn: AgentTurn,
    more: string[],
    stdin: Pick<ChildOptions, 'input' | 'keepStdin'>,
  ): AgentProcess {
    const { command, effortArgs = [], budgetArgs = [] } = this.profile;
    const { workdir, effort } = this.#options;
    const { costLimit } = turn.extras;
    const args = [
      ...fillIn(command, { task, workdir }),
      ...(effort ? fillIn(effortArgs, { effort }) : []),
      ...(costLimit ? fillIn(budgetArgs, { usd: String(Math.max(Number(costLimit.usd.toFixed(6)), 1e-6)) }) : []),
      ...more,
    ];
    return launch(this.profile, args, { ...this.#options, ...stdin });
  }

  async #follow(agent: AgentProcess, turn: AgentTurn, resume: Resume | null, input: TwoWayInput | null): Promise<Run> {
    const translation = this.#translate({
      emit: turn.emit,
      earlierCostUsd: resume?.costUsd ?? null,
      loginHint: this.profile.loginHint,
      onLine: (line) => input?.onLine(line),
      onQuestion(question) {
        turn.question = question;
      },
    });
    this.#input = input;
    readPaced(agent.child.stdout, agent.child.gone, (text) => {
      turn.heard();
      input?.onOutput();
      try {
        translation.feed(text);
      } catch (error) {
        turn.stop(failure(describeError(error)));
      }
      this.#updateFrom(translation);
      return turn.events.drained();
    });
    void turn.stopped.then(() => (input ? input.interrupt() : agent.child.stop()));

    const exit = await agent.child.exited;
    const { ending, ...rest } = translation.finish();
    this.#input = null;
    input?.finish();
    this.#updateFrom(translation);
    const { costLimit } = turn.extras;
    const outOfBudget =
      costLimit && ending?.reason === OUT_OF_BUDGET ? { reason: costLimit.reason, error: null } : null;
    const outcome = { ...rest, ...(turn.stoppedBy ?? outOfBudget ?? endingOf(agent, exit, ending)) };
    return { outcome, began: translation.session !== null || Boolean(rest.turnCount) };
  }

  #updateFrom({ progress, session, tools }: Translation): void {
    this.progress = progress;
    if (!session) return;
    this.session = session;
    this.tools = tools;
  }
}

/** A failure that the agent reported is used as it is. A reported success counts only with exit status 0. */
function endingOf(agent: AgentProcess, exit: Exit, said: Ending | null): Ending {
  if (said && (said.error !== null || exit.code === 0)) return said;
  return agent.crash(exit, said ? '' : ' without a result');
}
