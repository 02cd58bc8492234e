import { describeError } from '../events/errors.ts';
import { Slots } from '../process/slots.ts';
import type { Base } from '../workspace/base.ts';
import { watchUserFiles } from '../workspace/stray-writes.ts';
import { recover } from '../workspace/undo.ts';
import { hideTests } from './hidden-tests.ts';
import type { Judging } from './judging.ts';
import type { Lane } from './lane.ts';
import type { CohortEvent, Phase } from './race-event.ts';
import { baseOf, isInPlace, type Venue } from './venue.ts';

/** Takes a race through its phases: the snapshot, the lanes' turns, and the verdict once the last has ended. */
export class Rounds {
  phase: Phase = 'idle';
  readonly #venue: Venue;
  readonly #lanes: readonly Lane[];
  readonly #judging: Judging;
  readonly #emit: (event: CohortEvent) => void;
  readonly #slots: Slots;
  readonly #turns = new Set<Promise<void>>();
  /** The lane whose closing snapshot ended the round, so that its folder needs no other. */
  #lastToEnd: Lane | null = null;
  #round: Promise<void> | null = null;
  #wanted = false;
  #ended = false;

  constructor(venue: Venue, lanes: readonly Lane[], judging: Judging, emit: (event: CohortEvent) => void) {
    this.#venue = venue;
    this.#lanes = lanes;
    this.#judging = judging;
    this.#emit = emit;
    this.#slots = new Slots(venue.cohort.manifest.settings.laneCap ?? Infinity);
  }

  /** Sets to work every lane that has a task waiting. Resolves when all are idle and the verdict is in. */
  play(): Promise<void> {
    this.#wanted = true;
    if (this.phase === 'running') this.#startLanes();
    if (this.phase === 'checking') this.#judging.cancel();
    this.#round ??= this.#playWhileWanted();
    return this.#round;
  }

  /** Lets the running turns end, and starts no check after them. */
  async end(): Promise<void> {
    this.#ended = true;
    this.#judging.cancel();
    await this.#round?.catch(() => {});
  }

  warn(warning: string): void {
    const { warnings } = this.#venue.cohort.manifest;
    if (!warnings.includes(warning)) warnings.push(warning);
    this.#emit({ type: 'notice', data: warning });
  }

  async #playWhileWanted(): Promise<void> {
    try {
      while (this.#wanted) {
        this.#enter('preparing');
        const usersFiles = await this.#prepare();
        const strayWrites = isInPlace(this.#venue) ? null : await watchUserFiles(this.#venue.project, usersFiles);
        this.#enter('running');
        this.#lastToEnd = null;
        this.#startLanes();
        while (this.#turns.size > 0) await Promise.all(this.#turns);
        this.#enter('checking');
        await this.#conclude().catch((error) => this.warn(describeError(error)));
        const stray = await strayWrites?.().catch(describeError);
        if (stray) this.warn(stray);
        this.#venue.cohort.save();
      }
    } catch (error) {
      for (const lane of this.#lanes) lane.forget();
      throw error;
    } finally {
      this.#round = null;
      this.#enter('idle');
    }
  }

  /** Snapshots the user's files. The first snapshot is the base, and puts the cohort on disk. */
  async #prepare(): Promise<Base> {
    const { cohort, project } = this.#venue;
    const recovered = await recover(project);
    if (recovered) this.#emit({ type: 'notice', data: recovered });
    if (cohort.manifest.base) return project.snapshot();

    if (!isInPlace(this.#venue)) await project.assertRaceable();
    const usersFiles = await project.snapshot();
    const base = await hideTests(this.#venue, usersFiles);
    await project.store.pin(cohort.id, 'base', base.tree);
    await cohort.claim();
    cohort.manifest.base = base;
    for (const { entry } of cohort.lanes) entry.workspace.base_commit = base.head;
    cohort.save();
    if (!isInPlace(this.#venue)) for (const warning of await project.warnings()) this.warn(warning);
    return usersFiles;
  }

  #startLanes(): void {
    this.#wanted = false;
    for (const lane of this.#lanes.filter(({ hasTask }) => hasTask)) {
      this.#venue.cohort.dropVerdict();
      const turn = lane.work(this.#slots).then(() => {
        this.#turns.delete(turn);
        this.#lastToEnd = lane.state.reason === 'completed' ? lane : null;
        if (this.#turns.size > 0 && !this.#ended) this.#judging.examine(lane.workspace);
      });
      this.#turns.add(turn);
    }
  }

  async #conclude(): Promise<void> {
    const { cohort } = this.#venue;
    const workspaces = this.#lanes.map(({ workspace }) => workspace);
    const inPlace = isInPlace(this.#venue);
    if (this.#ended || this.#wanted) return;

    for (const lane of this.#lanes) if (lane !== this.#lastToEnd) await lane.workspace.capture();
    // A question asked in the user's own folder is no contest that "no change" could lose.
    if (inPlace && workspaces[0]?.tree === baseOf(this.#venue).tree) return;
    if (this.#ended || this.#wanted) return;
    await this.#judging.conclude(workspaces);
    if (cohort.verdict) this.#emit({ type: 'verdict', data: cohort.verdict });
    await this.#judging.askJudge(workspaces);
  }

  #enter(phase: Phase): void {
    this.phase = phase;
    this.#emit({ type: 'phase', data: phase });
  }
}
