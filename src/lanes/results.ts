import { storedPatch } from '../cohort/python.ts';
import { UsageError } from '../events/errors.ts';
import type { LaneEvent } from '../events/lane-event.ts';
import { streamMasker } from '../process/mask-stream.ts';
import type { Config } from '../profiles/config/config.ts';
import type { Verdict } from '../verdict/verdict.ts';
import { collectUpTo } from '../workspace/git/run.ts';
import type { Landing } from '../workspace/land.ts';
import { shortenPatch } from '../workspace/store/shorten-patch.ts';
import type { FileChange } from '../workspace/store.ts';
import { isHome } from './home.ts';
import { type LandOptions, landLane } from './landing.ts';
import { openVenue } from './open-venue.ts';
import { type Report, reportOf } from './report.ts';
import { baseOf, type Venue } from './venue.ts';

/** What a race has produced, whether it is still open or read from disk. */
export class Results {
  #venue: Venue;
  readonly #refresh: () => Promise<void>;

  /** `refresh` saves edits by hand that an open race has not seen yet. */
  constructor(venue: Venue, refresh: () => Promise<void> = async () => {}) {
    this.#venue = venue;
    this.#refresh = refresh;
  }

  get verdict(): Verdict | null {
    return this.#venue.cohort.verdict;
  }

  report(): Report {
    return reportOf(this.#venue.cohort);
  }

  /** Hides the values of known secrets, in text or JSON that is about to be printed or shared. */
  mask(text: string): string {
    return this.#venue.cohort.mask(text);
  }

  async *events(lane: string): AsyncGenerator<LaneEvent> {
    yield* this.#venue.cohort.lane(lane).events();
  }

  /** How a lane differs from the base, or from another lane. */
  async changes(lane: string, against?: string): Promise<FileChange[]> {
    if (!this.#venue.cohort.manifest.base) return [];
    return this.#venue.project.store.changes(this.#treeOf(against), this.#treeOf(lane));
  }

  /** A patch in memory. Reading stops once it is longer than `maxBytes`. */
  async patch(lane: string, against?: string, paths?: string[], maxBytes?: number): Promise<Buffer> {
    return collectUpTo(this.streamPatch(lane, against, paths), maxBytes);
  }

  async *streamPatch(lane: string, against?: string, paths?: string[]): AsyncGenerator<Buffer> {
    const { cohort } = this.#venue;
    if (!cohort.manifest.base && against === undefined) return yield storedPatch(cohort.lane(lane).files);
    if (cohort.isPython) await this.#whileLocked(async () => {});
    yield* this.#venue.project.store.streamPatch(this.#treeOf(against), this.#treeOf(lane), paths);
  }

  /** Every lane's patch as text, shortened and with secrets masked, for a report that will be shared. */
  async patches(): Promise<Record<string, string>> {
    const { cohort, config } = this.#venue;
    const mask = streamMasker(config.env, config.secretNames);
    const patches: Record<string, string> = {};
    for (const { id } of cohort.lanes) patches[id] = await shortenPatch(mask(this.streamPatch(id)));
    return patches;
  }

  /** Takes the user's word on a disputed test, and gives the verdict that follows. No test runs again. */
  answer(disputeId: string, answer: 'right' | 'wrong'): Promise<Verdict> {
    return this.#whileLocked(async ({ cohort }) => {
      const disputes = cohort.verdict?.disputes ?? [];
      const named = disputes.filter(({ id, test }) => id === disputeId || test === disputeId);
      const [dispute] = named;
      if (!dispute || named.length > 1) {
        const known = disputes.map(({ id, test }) => `${id}  ${test}`);
        const fault = dispute ? `${named.length} disputed tests are called` : 'there is no disputed test';
        throw new UsageError(`${fault} "${disputeId}"`, known.length > 0 ? known : ['no test separates these lanes']);
      }
      cohort.find({ answers: { ...cohort.findings.answers, [dispute.id]: answer } });
      return cohort.verdict as Verdict;
    }, 'read');
  }

  /** Merges a lane, by default the winner, into the user's files. */
  async land(lane?: string, options: LandOptions & { workdir?: string } = {}): Promise<Landing & { lane: string }> {
    await this.#refresh();
    // Landing does not write to the cohort, so it works while the race is open in another terminal.
    if (isHome(this.#venue, options.workdir)) return landLane(this.#venue, lane, options);
    return this.#whileLocked((venue) => landLane(venue, lane, options), 'work', options.workdir);
  }

  #treeOf(lane?: string): string {
    return (lane !== undefined && this.#venue.cohort.lane(lane).state.tree) || baseOf(this.#venue).tree;
  }

  /** Results from disk hold no lock, so to change them they are read again under one. */
  async #whileLocked<T>(
    work: (venue: Venue) => Promise<T>,
    purpose: 'read' | 'work' = 'work',
    workdir?: string,
  ): Promise<T> {
    const { cohort, config } = this.#venue;
    if (cohort.locked) return work(this.#venue);
    const venue = await openVenue(cohort.id, { config, workdir }, purpose);
    try {
      venue.cohort.assertLocked();
      this.#venue = venue;
      return await work(venue);
    } finally {
      await venue.cohort.unlock();
    }
  }
}

export async function openResults(id: string, config?: Config): Promise<Results> {
  const venue = await openVenue(id, { config }, 'read');
  await venue.cohort.unlock();
  return new Results(venue);
}
