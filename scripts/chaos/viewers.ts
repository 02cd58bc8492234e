// Faults for a race that has a process of its own. Its one agent counts for ever, in a file and on its output, and
// notes each number outside the lane once it is written. A viewer's fault must change nothing. After a fault that
// ends the race, no process is left, no list shows it as running, and the lane's result has every number.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'smol-toml';
import { listCohorts } from '../../src/cohort/listing.ts';
import { cohortDir, journalFile } from '../../src/cohort/race-files.ts';
import { openRace } from '../../src/lanes/race/open-race.ts';
import { signal } from '../../src/process/tree/signal.ts';
import { loadConfig } from '../../src/profiles/config/config.ts';
import { contentsOf, folderWith, read } from '../../test/kit/files.ts';
import { raceProcesses } from '../../test/kit/processes.ts';
import { repoWith } from '../../test/kit/repo.ts';
import { Terminal } from '../../test/kit/terminal.ts';
import { CHIMERA, newUser } from '../../test/kit/user.ts';
import { survivors } from './leftovers.ts';

const PATIENCE_MS = 120_000;
const VIEWER_FAULTS = ['SIGKILL', 'SIGTERM', 'SIGSTOP', 'lost terminal'] as const;
const VIEWERS_A_ROUND = 3;
const COUNTER =
  'touch work.txt; n=$(wc -l < work.txt); while n=$((n + 1)); do echo $n >> work.txt; echo $n >> "$0"; echo $n; sleep 0.2; done';

type Roll = (limit: number) => number;

async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  for (const end = Date.now() + PATIENCE_MS; !(await holds()); await sleep(100))
    assert(Date.now() < end, `never: ${what}`);
}

function assertCounts(text: string, from: number): void {
  const numbers = text.split('\n').slice(0, -1).map(Number);
  assert.equal(
    numbers.findIndex((number, index) => number !== from + index),
    -1,
    'a number is missing',
  );
}

/** One race, which is woken and struck again and again. */
export class StruckRace {
  readonly #roll: Roll;
  readonly #notes = join(folderWith({ written: '' }), 'written');
  readonly #counter = { command: ['sh', '-c', COUNTER, this.#notes], protocol: 'text', stdin: true };
  readonly #user = newUser({ config: stringify({ external_agents: { counter: this.#counter } }) });
  readonly #config = loadConfig({ env: this.#user.env });
  readonly #repo = repoWith();
  readonly #usersFiles = contentsOf(this.#repo);
  #id = '';
  #journal = '';
  /** How long the last start took, so that a fault can fall anywhere in the next. */
  #startMs = 1000;

  constructor(roll: Roll) {
    this.#roll = roll;
  }

  /** Wakes the race, strikes its viewers, and then ends it. Gives the name of each fault once it has been survived. */
  async *round(): AsyncGenerator<string> {
    const [isOnScreen, isEarly] = this.#id ? [this.#roll(3) === 0, this.#roll(3) === 0] : [false, false];
    const [startedAt, written] = [Date.now(), this.#written];
    const screen = isOnScreen ? this.#open('race', '--resume', this.#id, 'count') : null;
    const args = this.#id ? ['send', this.#id, 'count'] : ['race', '--detach', '--models', 'ext:counter', 'count'];
    const sending = screen ? null : this.#user.run(this.#repo, args);
    if (isEarly) {
      await until('a process starts', async () => (await raceProcesses(this.#user)).length > 0);
      await sleep(this.#roll(Math.ceil(this.#startMs / 2)));
    } else {
      await until('the agent starts', () => this.#written > written);
      this.#startMs = Date.now() - startedAt;
      this.#id ||= (await sending)?.stdout ?? '';
      for (let struck = 0; struck < VIEWERS_A_ROUND; struck++) yield await this.#strikeViewer();
    }
    const fault = await this.#end(screen);
    await sending;
    // A sender whose process was killed before it had the task may have started another.
    if (isEarly && sending && (await raceProcesses(this.#user)).length > 0) await this.#stop();
    await this.#assertEnded();
    yield `${fault}${isEarly ? ', as it starts' : ''}`;
  }

  /** After a failure. */
  async clearUp(): Promise<void> {
    for (const pid of await raceProcesses(this.#user)) signal(pid, 'SIGKILL');
    await survivors(this.#user.home, []);
  }

  get #written(): number {
    return read(this.#notes).split('\n').length - 1;
  }

  #open(...args: string[]): Terminal {
    return new Terminal([process.execPath, CHIMERA, ...args], { cwd: this.#repo, env: this.#user.env });
  }

  async #stop(): Promise<void> {
    await this.#user.run(this.#repo, ['stop', this.#id]);
  }

  async #strikeViewer(): Promise<string> {
    const fault = VIEWER_FAULTS[this.#roll(VIEWER_FAULTS.length)] ?? 'SIGKILL';
    const viewer = this.#open('attach', this.#id);
    if (this.#roll(2)) await viewer.sees('running');
    await sleep(this.#roll(500));
    if (fault === 'lost terminal') await viewer.close();
    else viewer.pty.kill(fault);
    if (fault !== 'SIGSTOP') await viewer.exited;
    const before = this.#readJournal().length;
    await until('the race goes on', () => this.#readJournal().length > before);
    if (fault === 'SIGSTOP') viewer.pty.kill('SIGKILL');
    await viewer.exited;
    assert.equal(await this.#listedAs(), 'running');
    return `a viewer: ${fault}`;
  }

  async #end(screen: Terminal | null): Promise<string> {
    const choice = this.#roll(screen ? 4 : 2);
    if (choice < 2) {
      const name = choice === 0 ? 'SIGKILL' : 'SIGTERM';
      const struck = await raceProcesses(this.#user);
      for (const pid of struck) signal(pid, name);
      await until('it ends', async () => !(await raceProcesses(this.#user)).some((pid) => struck.includes(pid)));
      await screen?.close();
      return `the race's process: ${name}`;
    }
    if (choice === 2) screen?.pty.kill('SIGKILL');
    await screen?.close();
    return `the screen that started it: ${choice === 2 ? 'SIGKILL' : 'lost terminal'}`;
  }

  async #assertEnded(): Promise<void> {
    assert.deepEqual(await survivors(this.#user.home, []), [], 'processes were left running');
    assert.equal(await this.#listedAs(), 'idle');
    const race = await openRace(this.#id, { config: this.#config });
    assert.equal(race.isBusy, false);
    const patch = (await race.diffs.patch('A')).toString();
    const saved = [...patch.matchAll(/^\+(\d+\n)/gm)].map(([, line]) => line);
    assertCounts(saved.join(''), 1);
    assert(saved.length >= this.#written, `${this.#written} numbers were written, and ${saved.length} are saved`);
    const turns: string[] = [];
    for await (const event of race.history('A')) {
      if (event.type === 'turn_start') turns.push('');
      if (event.type === 'assistant_chunk') turns.push(turns.pop() + event.data);
    }
    for (const text of turns) assertCounts(text, Number.parseInt(text, 10));
    this.#readJournal();
    assert.deepEqual(contentsOf(this.#repo), this.#usersFiles);
  }

  async #listedAs(): Promise<string | undefined> {
    return (await listCohorts(this.#config.storageRoot))[0]?.state;
  }

  #readJournal(): string {
    const journal = readFileSync(journalFile(cohortDir(this.#config.storageRoot, this.#id)), 'latin1');
    assert(journal.startsWith(this.#journal), 'the journal has lost what it held');
    this.#journal = journal;
    return journal;
  }
}
