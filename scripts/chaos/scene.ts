// The user whom the faults happen to: a repository with work of every kind in it, and two agents.
import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { statOf } from '../../src/workspace/disk/files.ts';
import { pendingFile } from '../../src/workspace/rewrite/transaction.ts';
import { Home } from '../../src/workspace/store/home.ts';
import { type Step as AgentStep, agentsConfig } from '../../test/kit/agents.ts';
import { folderWith, writeFiles } from '../../test/kit/files.ts';
import { git, repoWith } from '../../test/kit/repo.ts';
import { newUser, type User } from '../../test/kit/user.ts';
import { lines } from '../../test/workspace/kit.ts';
import type { Step } from './stepped-run.ts';

/** The commands that change the user's files. */
export type Rewrite = 'land' | 'undo' | 'redo';

/** The command that comes after a kill, and picks up what it left. */
export type Sequel = 'resume' | `${Rewrite} recovery`;

export type Command = 'race' | 'sandboxed race' | 'fork' | Rewrite | Sequel;

/** A transaction lasts from the writing of its plan to the removal; its swap is the part that changes the files. */
export type Phase = Command | 'check' | 'sandboxed check' | `${Rewrite} ${'transaction' | 'swap'}`;

const COMMITTED = {
  '.gitignore': '.env\nnode_modules\n',
  'shared.txt': lines(),
  'staged.txt': 'committed\n',
  'old/gone.txt': 'to be removed\n',
  'run.sh': 'echo run\n',
  'image.bin': '\0\x01\x02',
  grows: 'a file that becomes a folder\n',
};
const UNCOMMITTED = { 'draft é.txt': 'untracked\r\n', '.env': 'A=1\n', 'node_modules/dep/index.js': 'dep\n' };

/** Each command may be run again after it was cut short. */
const WINNER = [
  `printf '${lines({ 2: 'from the lane' })}' > shared.txt`,
  'rm -rf old grows && mkdir grows && echo inner > grows/inner.txt',
  "mkdir -p new/deep && echo new > new/deep/file.txt && printf '\\0\\3\\4' > image.bin",
  'chmod +x run.sh && ln -sf run.sh link && echo lane > "draft é.txt" && echo ok > ok',
];
const LOSER = ['echo other > other.txt', 'echo more > staged.txt'];

const STUBBORN = "(trap '' TERM; exec setsid sleep 600) > /dev/null 2>&1 &";

/** An agent never repeats a command that it has finished, so work that Chimera loses stays lost after a resume. */
function agentDoing(commands: string[], notes: string): AgentStep[] {
  const once = (command: string, number: number): AgentStep => {
    const done = `"${notes}/$CHIMERA_LANE-${number}"`;
    return { delayMs: 20, say: `Step ${number}.`, shell: `[ -e ${done} ] || { ${command} && touch ${done}; }` };
  };
  return commands.map(once);
}

export class Scene {
  readonly repo = repoWith(COMMITTED);
  readonly user: User;
  readonly storage: string;
  /** Where the agents and the check note how far they have come. */
  readonly #notes = folderWith();
  #isInSandbox = false;

  constructor() {
    writeFiles(this.repo, { 'staged.txt': 'staged\n' });
    git(this.repo, 'add', 'staged.txt');
    writeFiles(this.repo, { 'staged.txt': 'unstaged\n', ...UNCOMMITTED });
    const winner = agentDoing(WINNER, this.#notes);
    const loser = [
      { shell: `ln -s "$TMPDIR" '${this.#notes}/tmpdir'; ${STUBBORN}` },
      ...agentDoing(LOSER, this.#notes),
    ];
    const race = `[race]\nmodels = "ext:winner,ext:loser"\ncheck = "touch '${this.#notes}/check'; test -f ok"\n`;
    this.user = newUser({ config: race + agentsConfig({ winner, loser }) });
    this.storage = join(this.user.home, '.chimera');
  }

  beforeRace(): void {
    this.#isInSandbox = false;
    rmSync(this.#notes, { recursive: true });
    writeFiles(this.#notes, { started: '' });
    writeFiles(this.repo, { 'shared.txt': lines() });
  }

  /** The flags of a race whose check tries to write in the user's project, and leaves a process that ignores SIGTERM. */
  get sandboxFlags(): string[] {
    return ['--sandbox', 'required', '--check', `touch '${this.repo}/escaped'; ${STUBBORN} test -f ok`];
  }

  beforeFork(): void {
    rmSync(join(this.#notes, 'tmpdir'));
  }

  /** The user has edited a file that the lane changed too, so the landing has to merge. */
  beforeLanding(): void {
    writeFiles(this.repo, { 'shared.txt': lines({ 11: 'from the user' }) });
  }

  /** Whether the temporary folder that an agent was given is still there. */
  get hasTemporaryFolder(): boolean {
    return existsSync(join(this.#notes, 'tmpdir'));
  }

  phaseOf(command: Command, { call, path, argv }: Step): Phase {
    if (command === 'race') return existsSync(join(this.#notes, 'check')) ? 'check' : 'race';
    if (command === 'sandboxed race') {
      // A confined check cannot leave a note, so its start is known by its command line.
      this.#isInSandbox ||= argv.some((word) => basename(word) === 'bwrap') && argv.join(' ').includes('/escaped');
      return this.#isInSandbox ? 'sandboxed check' : command;
    }
    if (command === 'fork') return statOf(join(this.#notes, 'tmpdir')) ? 'resume' : 'fork';
    if (command !== 'land' && command !== 'undo' && command !== 'redo') return command;
    if (!existsSync(pendingFile(new Home(this.storage, this.repo)))) return command;
    return call.endsWith('Sync') && path.startsWith(this.repo) ? `${command} swap` : `${command} transaction`;
  }
}
