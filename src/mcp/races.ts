import { setTimeout } from 'node:timers/promises';
import { findLane } from '../cohort/state/find-lane.ts';
import { decidingDispute, resultsOf } from '../cohort/state/race-state.ts';
import { UsageError } from '../events/errors.ts';
import type { RaceClient } from '../lanes/race/client.ts';
import type { RaceCommand } from '../lanes/race/command.ts';
import { findRace } from '../lanes/race/find-race.ts';
import { createRace, openRace } from '../lanes/race/open-race.ts';
import { loadConfig } from '../profiles/config/config.ts';
import { runnableLanes } from '../profiles/specs/choices.ts';
import { someFiles, statusOf } from './status.ts';

const MAX_PATCH_CHARS = 20_000;
/** Read past the cut, so that a secret which lies across it is still recognised. */
const READ_PATCH_BYTES = 5 * MAX_PATCH_CHARS;

/** What the model has been shown of a race. A landing names it, as one from a screen does. */
interface Shown {
  results: Record<string, string>;
  disputes: string[];
}

/** What the tools do, for one client in one project. */
export class Races {
  readonly #workdir: string;
  readonly #shown = new Map<string, Shown>();

  constructor(workdir: string) {
    this.#workdir = workdir;
  }

  async start(task: string, given?: string): Promise<object> {
    const config = loadConfig({ projectDir: this.#workdir });
    const models = given ?? config.race.models;
    if (models === undefined) {
      const specs = runnableLanes(config).map(({ spec }) => spec);
      throw new UsageError('no lanes were given, and the user has not set [race] models', [
        specs.length > 0 ? `give models, from these: ${specs.join(', ')}` : '`chimera doctor` says how to add an agent',
      ]);
    }
    const race = (await createRace({ models, workdir: this.#workdir, config })).useOwnProcess('detached');
    await race.send({ type: 'send', text: task }).finally(() => race.close());
    return { ...this.#brief(race), notices: race.state.notices, warnings: race.state.warnings };
  }

  async status(name: string, waitS: number, signal: AbortSignal): Promise<object> {
    const race = await this.#open(name, 'read');
    if (waitS > 0) await untilIdle(race, waitS, signal);
    const shown = this.#shownOf(race);
    shown.results = resultsOf(race.state);
    shown.disputes.push(...[decidingDispute(race.state)?.id ?? []].flat());
    return statusOf(race.masker.data(race.report()));
  }

  async diff(name: string, laneName: string, paths?: string[]): Promise<object> {
    const race = await this.#open(name, 'read');
    const { id: lane, state } = findLane(race.state.lanes, laneName);
    const patch = race.masker.text((await race.diffs.patch(lane, undefined, paths, READ_PATCH_BYTES)).toString());
    const result = resultsOf(race.state)[lane];
    if (result) this.#shownOf(race).results[lane] = result;
    return {
      ...{ id: race.state.id, lane, ...someFiles(state.files) },
      patch: patch.slice(0, MAX_PATCH_CHARS),
      ...(patch.length > MAX_PATCH_CHARS && { truncated: 'The patch is cut short. Ask for fewer files with paths.' }),
    };
  }

  async land(name: string, lane?: string): Promise<object> {
    const race = await this.#open(name, 'write');
    const { lanes, verdict } = race.state;
    const { results, disputes: seenDisputes } = this.#shownOf(race);
    const result = results[lane === undefined ? (verdict?.pick ?? 'A') : findLane(lanes, lane).id];
    const { files, token, lane: landed } = await race.send({ type: 'land', lane, result, seenDisputes, ifFit: true });
    return {
      ...{ id: race.state.id, lane: landed, ...someFiles(files), token },
      next: token
        ? `The user can take it back with \`chimera undo ${token}\`.`
        : 'The files had these changes already.',
    };
  }

  /** For a command whose work goes on after the reply. */
  async send(name: string, command: RaceCommand): Promise<object> {
    const race = await this.#open(name, 'write');
    await race.send(command);
    return this.#brief(race);
  }

  #brief(race: RaceClient): object {
    const { id, state, lanes } = race.report();
    const next = race.isBusy ? 'It goes on in the background; race_status gives the verdict.' : 'Nothing is running.';
    return { id, state, lanes: lanes.map(({ id, label }) => ({ id, label })), next };
  }

  #shownOf({ state: { id } }: RaceClient): Shown {
    const shown = this.#shown.get(id) ?? { results: {}, disputes: [] };
    this.#shown.set(id, shown);
    return shown;
  }

  async #open(name: string, use: 'read' | 'write'): Promise<RaceClient> {
    const { id } = await findRace(loadConfig().storageRoot, name, this.#workdir, use);
    return (await openRace(id)).useOwnProcess('detached');
  }
}

async function untilIdle(race: RaceClient, seconds: number, cancelled: AbortSignal): Promise<void> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  void setTimeout(seconds * 1000, null, { signal: cancelled, ref: false }).then(abort, abort);
  for await (const _events of race.subscribe(race.state.seq, stop.signal)) if (!race.isBusy) break;
}
