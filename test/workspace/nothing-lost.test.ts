// A user edits, commits, stashes and switches branches among turns, landings, undos and redos. Every line that they
// save is unique. Until they replace it themselves or hand it to git, it must be on disk or one command away.
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RefusedError } from '../../src/events/errors.ts';
import { beginTurn, type OpenTurn } from '../../src/workspace/in-place-turn.ts';
import { land } from '../../src/workspace/land.ts';
import { Project } from '../../src/workspace/project.ts';
import { readRecord, STACKS, type Stack, tokensIn } from '../../src/workspace/rewrite/records.ts';
import type { FileState } from '../../src/workspace/store/tree-output.ts';
import { redo, undo } from '../../src/workspace/undo.ts';
import { folderWith, read, writeFiles } from '../kit/files.ts';
import { commit, git, repoWith } from '../kit/repo.ts';
import { everythingIn, lines, toolWrites } from './kit.ts';

const TAKE_BACK = { undo, redo };
const IGNORED = '.env';
const PATHS = ['a.txt', 'new/b.txt', IGNORED];

/** Few lines, some of them neighbours, so that edits often merge and often conflict. */
const edit = fc.record({ path: fc.constantFrom(...PATHS), line: fc.constantFrom(0, 1, 6) });
const kind = <const T extends string>(...names: T[]) => fc.constantFrom(...names);
const inTurn = fc.record({ by: kind('user', 'tool', 'command'), edit });
const step = fc.oneof(
  { weight: 2, arbitrary: fc.record({ does: kind('save'), edit }) },
  fc.record({ does: kind('commit', 'switch', 'stash') }),
  {
    weight: 2,
    arbitrary: fc.record({ does: kind('own loop'), edits: fc.array(inTurn, { minLength: 2, maxLength: 5 }) }),
  },
  { weight: 2, arbitrary: fc.record({ does: kind('external agent', 'land'), theirs: edit, mine: edit }) },
  { weight: 5, arbitrary: fc.record({ does: kind('undo', 'undo', 'redo'), force: fc.boolean(), back: fc.nat(1) }) },
);

type Edit = typeof edit extends fc.Arbitrary<infer T> ? T : never;
type Step = typeof step extends fc.Arbitrary<infer T> ? T : never;

/** Too rare to be drawn in a short run: the loop and the user take turns at a line that the user had saved. */
const TAKING_TURNS: Step[] = [
  {
    does: 'own loop',
    edits: (['tool', 'user', 'tool'] as const).map((by) => ({ by, edit: { path: IGNORED, line: 0 } })),
  },
];

const textOf = (dir: string, path: string): string => (existsSync(join(dir, path)) ? read(dir, path) : lines());

class World {
  /** The user's lines that only Chimera can be keeping. */
  readonly saved = new Set<string>();
  readonly project: Project;
  #edits = 0;

  constructor(project: Project) {
    this.project = project;
  }

  async take(step: Step): Promise<void> {
    const { root } = this.project;
    switch (step.does) {
      case 'save':
        return this.#save(step.edit);
      case 'own loop':
        return this.#inTurn(async (turn) => {
          await turn.writes.begin();
          for (const { by, edit } of step.edits) {
            if (by === 'user') this.#save(edit);
            else if (by === 'tool') await toolWrites(turn, root, this.#edited(edit, 'worker'));
            else await turn.writes.command(async () => writeFiles(root, this.#edited(edit, 'worker')));
          }
        });
      case 'external agent':
        return this.#inTurn(async () => {
          writeFiles(root, this.#edited(step.theirs, 'worker'));
          this.#save(step.mine);
        });
      case 'land':
        return this.#raceAndLand(step.theirs, step.mine);
      case 'undo':
      case 'redo': {
        const token = tokensIn(this.project.store.home, step.does).at(-1 - step.back);
        return this.#unlessRefused(() => TAKE_BACK[step.does](this.project, token, undefined, step));
      }
      default:
        return this.#useGit(step.does);
    }
  }

  isOnDisk(line: string): boolean {
    return PATHS.some((path) => textOf(this.project.root, path).includes(line));
  }

  /** The command that brings `line` back. */
  async wayTo(line: string): Promise<{ stack: Stack; token: string } | null> {
    const { store } = this.project;
    const holds = async (state: FileState | null): Promise<boolean> =>
      state !== null && (await store.git(['cat-file', 'blob', state.blob])).includes(line);
    for (const stack of STACKS) {
      for (const token of tokensIn(store.home, stack)) {
        for (const { before, after } of (await readRecord(store, stack, token))?.plan.edits ?? []) {
          if ((await holds(before)) && !(await holds(after))) return { stack, token };
        }
      }
    }
    return null;
  }

  #edited({ path, line }: Edit, by: string, dir = this.project.root): Record<string, string> {
    return {
      [path]: textOf(dir, path)
        .split('\n')
        .with(line, `<${by} ${++this.#edits}>`)
        .join('\n'),
    };
  }

  #save(edit: Edit): void {
    const lineNow = (): string => textOf(this.project.root, edit.path).split('\n')[edit.line] ?? '';
    this.saved.delete(lineNow());
    writeFiles(this.project.root, this.#edited(edit, 'user'));
    this.saved.add(lineNow());
  }

  #useGit(does: 'commit' | 'switch' | 'stash'): void {
    const { root } = this.project;
    const forGit = PATHS.filter((path) => path !== IGNORED);
    for (const line of forGit.flatMap((path) => textOf(root, path).split('\n'))) this.saved.delete(line);
    if (does === 'stash') git(root, 'stash', '-u');
    else commit(root, {});
    if (does === 'switch')
      git(root, 'switch', '-q', git(root, 'branch', '--show-current') === 'main' ? 'other' : 'main');
  }

  async #inTurn(work: (turn: OpenTurn) => Promise<void>): Promise<void> {
    const turn = await beginTurn(this.project, 'a turn');
    await work(turn);
    await turn.finish();
  }

  async #raceAndLand(theirs: Edit, mine: Edit): Promise<void> {
    const { project } = this;
    const [base, lane] = [await project.snapshot(), folderWith()];
    cpSync(project.root, lane, { recursive: true, filter: (path) => !path.endsWith('/.git') });
    writeFiles(lane, this.#edited(theirs, 'lane', lane));
    this.#save(mine);
    const tree = await project.store.importFolder(lane);
    await this.#unlessRefused(() => land(project, { source: `race${this.#edits}/A`, base, tree }));
  }

  async #unlessRefused(command: () => Promise<unknown>): Promise<void> {
    const files = everythingIn(this.project.root);
    await command().catch((error) => {
      if (!(error instanceof RefusedError) || !/conflict|nothing to/.test(error.message)) throw error;
      expect(everythingIn(this.project.root)).toEqual(files);
    });
  }
}

test('no line that the user saved becomes unreachable', { timeout: 600_000 }, async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 16 }), async (steps) => {
    const repo = repoWith({ 'a.txt': lines(), '.gitignore': `${IGNORED}\n` });
    git(repo, 'branch', 'other');
    const world = new World(await Project.open(repo, folderWith()));
    for (const path of PATHS) await world.take({ does: 'save', edit: { path, line: 0 } });

    for (const each of steps) await world.take(each);

    await world.project.store.git(['prune', '--expire=now']);
    for (const line of world.saved) {
      if (world.isOnDisk(line)) continue;
      const way = await world.wayTo(line);
      if (way) await TAKE_BACK[way.stack](world.project, way.token, undefined, { force: true });
      expect(world.isOnDisk(line), `${line} is lost`).toBe(true);
    }
  });
  await fc.assert(property, {
    numRuns: Number(process.env.CHIMERA_TEST_RUNS ?? 5),
    endOnFailure: true,
    examples: [[TAKING_TURNS]],
  });
});
