// What must hold after a fault in a race, a fork, a landing, an undo or a redo.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { cohortIds } from '../../src/cohort/id.ts';
import type { Report } from '../../src/lanes/results/report.ts';
import { read } from '../../test/kit/files.ts';
import { everythingIn, lines } from '../../test/workspace/kit.ts';
import { type Blow, type Outcome, runAndStrike } from './blow.ts';
import { SIGKILL } from './faults.ts';
import { type Command, type Phase, type Rewrite, Scene } from './scene.ts';

type Files = Record<string, string>;

export interface Trial {
  struckIn: Phase | null;
  /** Until the next command, some of the user's files were changed and others not. */
  halfChanged: boolean;
}

const RACE = ['code', 'go'];
const REWRITES: Rewrite[] = ['land', 'undo', 'redo'];

const diffsIn = ({ dir }: Report): string[] => ['A', 'B'].map((lane) => read(dir, `lane-${lane}.diff`));

const withoutDrafts = (files: Files): Files =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !/(^|\/)\.chimera-/.test(path)));

/** One user goes through trial after trial, so that each meets what the earlier faults have left in the storage. */
export class Trials {
  /** How many steps each phase has when nothing goes wrong. */
  readonly #steps = new Map<Phase, number>();
  readonly #scene = new Scene();
  readonly #gitFolder = everythingIn(join(this.#scene.repo, '.git'));
  #cohort = '';
  #diffs: string[] = [];
  #unlanded: Files = {};
  #landed: Files = {};

  /** Starts with a race, a landing, an undo and a redo that nothing disturbs, which show what the others must come to. */
  static async rehearsed(): Promise<Trials> {
    const trials = new Trials();
    await trials.#rehearse();
    return trials;
  }

  /** The steps of a sequel, a fork or a sandboxed check are counted when first asked for, in a trial whose blow never comes. */
  async stepsOf(phase: Phase): Promise<number> {
    if (!this.#steps.has(phase)) await this.run({ phase, fault: SIGKILL, step: Infinity, delayMs: 0 });
    const steps = this.#steps.get(phase);
    assert.ok(steps, `the command never came to ${phase}`);
    return steps;
  }

  async run(blow: Blow): Promise<Trial> {
    const trial = await this.#trialFor(blow);
    assert.deepEqual(everythingIn(join(this.#scene.repo, '.git')), this.#gitFolder, "the user's .git changed");
    return trial;
  }

  #trialFor(blow: Blow): Promise<Trial> {
    if (blow.phase === 'fork') return this.#fork(blow);
    const command = REWRITES.find((name) => blow.phase.startsWith(name));
    return command ? this.#rewrite(command, blow) : this.#race(blow);
  }

  async #rehearse(): Promise<void> {
    const scene = this.#scene;
    const count = ({ exitCode, stderr, steps }: Outcome): void => {
      assert.equal(exitCode, 0, stderr);
      for (const [phase, number] of steps) this.#steps.set(phase, number);
    };
    scene.beforeRace();
    count(await runAndStrike(scene, 'race', RACE));
    const { report } = await this.#report('cohorts', 'show', 'last');
    this.#cohort = report.id;
    this.#diffs = diffsIn(report);
    scene.beforeLanding();
    this.#unlanded = everythingIn(scene.repo);
    count(await runAndStrike(scene, 'land', ['land', report.id]));
    assert.equal(read(scene.repo, 'shared.txt'), lines({ 2: 'from the lane', 11: 'from the user' }));
    this.#landed = everythingIn(scene.repo);
    count(await runAndStrike(scene, 'undo', ['undo']));
    assert.deepEqual(everythingIn(scene.repo), this.#unlanded);
    count(await runAndStrike(scene, 'redo', ['redo']));
    assert.deepEqual(everythingIn(scene.repo), this.#landed);
    await this.#chimera('undo');
  }

  async #race(blow: Blow): Promise<Trial> {
    const scene = this.#scene;
    scene.beforeRace();
    const files = everythingIn(scene.repo);
    const isSequel = blow.phase === 'resume';
    const isSandboxed = blow.phase === 'sandboxed check';
    const race = isSandboxed ? [...RACE, ...scene.sandboxFlags] : RACE;
    const first = await (isSandboxed
      ? this.#counted('sandboxed race', race, blow)
      : runAndStrike(scene, 'race', race, isSequel ? this.#killHalfway('race') : blow));
    const { struckIn } = isSequel ? await this.#counted('resume', this.#goingOn(race), blow) : first;
    assert.ok(!scene.hasTemporaryFolder, "a lane's temporary folder was left");

    const { report } = await this.#report(...this.#goingOn(race));
    assert.equal(report.winner, 'A', `the race did not go on: ${JSON.stringify(report.lanes)}`);
    assert.deepEqual(diffsIn(report), this.#diffs, "a lane's work was lost");
    assert.deepEqual(everythingIn(scene.repo), files, "a race changed the user's files");
    await this.#chimera('cohorts', 'rm', report.id);
    return { struckIn, halfChanged: false };
  }

  /** The loser has been landed and its folder is open, so that the fork has both to replace. */
  async #fork(blow: Blow): Promise<Trial> {
    const scene = this.#scene;
    const [winners = '', losers = ''] = this.#diffs;
    scene.beforeRace();
    const { id, dir } = (await this.#report(...RACE)).report;
    const keptForB = (): string[] =>
      readdirSync(dir).flatMap((name) => (/^lane-B.*\.diff$/.test(name) ? read(dir, name) : []));
    await this.#chimera('path', id, 'B');
    await this.#chimera('land', id, 'B');
    const files = everythingIn(scene.repo);
    const fork = [...RACE, '--resume', id, '--fork', 'A'];
    scene.beforeFork();
    const { struckIn } = await this.#counted('fork', fork, blow);
    assert.deepEqual(everythingIn(scene.repo), files, "a fork changed the user's files");

    await this.#report('cohorts', 'show', id);
    assert.ok(keptForB().includes(losers), 'the work that the fork replaces was lost');
    await scene.user.run(scene.repo, ['land', id, 'B']);
    assert.equal(everythingIn(scene.repo)['other.txt'], files['other.txt'], 'a landing was taken back');
    if (!isDeepStrictEqual(everythingIn(scene.repo), files)) await this.#chimera('undo');

    const { report } = await this.#report(...fork);
    assert.deepEqual(diffsIn(report), [winners, winners], 'the fork did not go on');
    assert.ok(keptForB().includes(losers), 'the work that the fork replaced was lost');
    await this.#chimera('undo');
    await this.#chimera('cohorts', 'rm', id);
    return { struckIn, halfChanged: false };
  }

  async #rewrite(command: Rewrite, blow: Blow): Promise<Trial> {
    const scene = this.#scene;
    const isUndo = command === 'undo';
    const isSequel = blow.phase === `${command} recovery`;
    const show = ['cohorts', 'show', this.#cohort];
    const land = ['land', this.#cohort];
    const [from, to] = isUndo ? [this.#landed, this.#unlanded] : [this.#unlanded, this.#landed];
    const isWhole = (files: Files): boolean => [from, to].some((state) => isDeepStrictEqual(files, state));
    scene.beforeLanding();
    if (command !== 'land') await this.#chimera(...land);
    if (command === 'redo') await this.#chimera('undo');
    assert.deepEqual(everythingIn(scene.repo), from);
    const firstBlow = isSequel ? this.#killHalfway(`${command} swap`) : blow;
    const first = await runAndStrike(scene, command, command === 'land' ? land : [command], firstBlow);
    const { struckIn } = isSequel ? await this.#counted(`${command} recovery`, show, blow) : first;
    const left = everythingIn(scene.repo);
    if (first.exitCode === 0) assert.deepEqual(left, to, 'it reported success');

    const { report, stderr } = await this.#report(...show);
    const files = everythingIn(scene.repo);
    if (!isWhole(files)) assert.deepEqual(files, to, 'the files are neither as before nor wholly changed');
    if (!isDeepStrictEqual(files, left)) assert.match(stderr, /was interrupted/, 'the recovery said nothing');
    const isLanded = isDeepStrictEqual(files, this.#landed);
    assert.deepEqual(report.landed, isLanded ? ['A'] : [], 'the report is wrong about what is landed');
    // An undo that went through, and a redo that did not, must leave the landing to be redone.
    const mustRedo = !isLanded && command !== 'land';
    if (mustRedo) await this.#chimera('redo');
    if (mustRedo) assert.deepEqual(everythingIn(scene.repo), this.#landed, 'the redo did not restore the landing');
    if (isLanded || mustRedo) await this.#chimera('undo');
    assert.deepEqual(everythingIn(scene.repo), this.#unlanded, 'the undo did not restore the files');
    return { struckIn, halfChanged: !isWhole(withoutDrafts(left)) };
  }

  #killHalfway(phase: Phase): Blow {
    return { phase, fault: SIGKILL, step: Math.floor((this.#steps.get(phase) ?? 0) / 2), delayMs: 0 };
  }

  async #counted(command: Command, args: string[], blow: Blow): Promise<Outcome> {
    const outcome = await runAndStrike(this.#scene, command, args, blow);
    if (!outcome.struckIn) this.#steps.set(blow.phase, outcome.steps.get(blow.phase) ?? 0);
    return outcome;
  }

  /** A fault before the snapshot leaves no cohort, and then no agent has started. */
  #goingOn(race: string[]): string[] {
    const id = cohortIds(this.#scene.storage).find((each) => each !== this.#cohort);
    return id ? [...RACE, '--resume', id] : race;
  }

  async #chimera(...args: string[]): Promise<{ stdout: string; stderr: string }> {
    const { exitCode, stdout, stderr } = await this.#scene.user.run(this.#scene.repo, args);
    assert.equal(exitCode, 0, `chimera ${args.join(' ')} failed:\n${stderr}`);
    return { stdout, stderr };
  }

  async #report(...args: string[]): Promise<{ report: Report; stderr: string }> {
    const { stdout, stderr } = await this.#chimera(...args, '--json');
    return { report: JSON.parse(stdout), stderr };
  }
}
