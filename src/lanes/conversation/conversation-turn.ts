import type { StoredConversation } from '../../cohort/conversation/stored-conversation.ts';
import type { TurnRecord } from '../../cohort/conversation/turn-record.ts';
import type { Journal } from '../../cohort/journal.ts';
import type { Driver } from '../../events/driver.ts';
import { describeError } from '../../events/errors.ts';
import type { LaneEvent } from '../../events/lane-event.ts';
import { type FilePatch, stamp } from '../../events/loop-event.ts';
import type { Receipt } from '../../events/receipt.ts';
import { inPlaceFolder } from '../in-place-folder.ts';
import { runTurn } from '../turn.ts';
import { taskFor } from './briefing.ts';
import { changesOf, editsIn, notYetShown } from './edits.ts';
import type { Place } from './place.ts';
import { spendingObjection } from './spending-limit.ts';
import type { TurnEvent } from './turn-event.ts';
import { checkFor, UNFINISHED_CHECK, verify } from './verify.ts';
import type { PlannedWorker, WorkerChoice } from './worker-choice.ts';
import { remember } from './workers.ts';

interface Setting {
  stored: StoredConversation;
  place: Place;
  message: string;
  choice: WorkerChoice;
  worker: PlannedWorker;
  driver: Driver;
  /** Stops the worker, or the check. */
  cancelled: AbortSignal;
  emit(event: TurnEvent): void;
}

/** One turn of a conversation: the governed turn, then the edits that nobody has seen, then the check. */
export class ConversationTurn {
  readonly #setting: Setting;
  readonly #folder;
  readonly #record: TurnRecord;
  readonly #task: string;
  readonly #shown: FilePatch[] = [];
  /** Stops only the worker, and leaves its result to be checked. */
  readonly #stopWorker = new AbortController();
  #number = 0;

  constructor(setting: Setting) {
    const { stored, place, message, worker } = setting;
    this.#setting = setting;
    this.#folder = inPlaceFolder(place.project);
    this.#task = taskFor(stored, worker.key, message);
    this.#record = { message, worker: worker.label, changes: [], verified: null, receipt: null, error: null };
  }

  /** Takes the folder and its snapshot. If this throws, there was no turn. */
  async open(): Promise<void> {
    const { stored, worker, message, emit } = this.#setting;
    await this.#folder.before(message);
    try {
      this.#number = stored.addTurn(worker.key, this.#record);
    } catch (error) {
      await this.#folder.after();
      throw error;
    }
    emit({ type: 'opened', data: { conversation: stored.id } });
  }

  /** Never rejects: whatever goes wrong is the turn's error. */
  async play(): Promise<Pick<TurnRecord, 'receipt' | 'error'>> {
    try {
      await this.#work();
      await this.#account();
    } catch (error) {
      this.#fail(error);
    }
    this.#save();
    const { receipt, error } = this.#record;
    return { receipt, error };
  }

  async #work(): Promise<void> {
    const { stored, worker, driver, cancelled } = this.#setting;
    const journal = stored.openJournal(this.#number, (error) => this.#fail(error));
    const receipt = await runTurn({
      driver,
      folder: { ...this.#folder, before: async () => {} },
      task: this.#task,
      turn: this.#number,
      record: (event) => this.#observe(event, journal),
      signal: AbortSignal.any([cancelled, this.#stopWorker.signal]),
    }).finally(() => journal.flush());
    this.#record.receipt = this.#underGivenName(receipt);
    this.#save(() => remember(stored, worker.key, driver, this.#record.error ? null : this.#number));
  }

  #observe(event: LaneEvent, journal: Journal): void {
    const { choice, driver, emit } = this.#setting;
    journal.append(event);
    // The history has its own file, and nobody who watches needs it.
    emit(event.type === 'result' ? { ...event, data: { ...event.data, messages: [] } } : event);
    for (const edit of editsIn(event)) {
      this.#shown.push(edit);
      emit({ type: 'edit', data: edit });
    }
    if (event.type === 'result') this.#record.error ??= event.data.error;

    const maxUsd = event.type === 'stream_start' && choice.kind === 'own' && choice.maxUsd;
    const objection = maxUsd && spendingObjection(driver.progress, maxUsd);
    if (!objection) return;
    this.#observe(stamp({ type: 'system', data: objection } as const, event.turn), journal);
    this.#stopWorker.abort('budget_exhausted:cost');
  }

  /** Reports a turn that changed the folder, however it ended. */
  async #account(): Promise<void> {
    const { place, worker, cancelled, emit } = this.#setting;
    const finished = this.#folder.last;
    if (!finished?.token) return;
    const check = checkFor(place);
    const about = { command: check?.command ?? null, source: check?.source ?? 'none', revert_token: finished.token };
    this.#record.verified = { ...about, ...(check ? UNFINISHED_CHECK : { state: 'none' }) };
    this.#record.changes = await changesOf(place.project.store, finished);
    // Saved before the check too, so that a kill during it does not lose the way back.
    this.#save();

    for (const edit of notYetShown(this.#record.changes, this.#shown)) emit({ type: 'edit', data: edit });
    if (check) {
      emit({ type: 'checking', data: check.command });
      const workers = { lanes: [worker.plan], settings: worker.options };
      this.#record.verified = { ...about, ...(await verify(place, check, finished, workers, cancelled)) };
    }
    emit({ type: 'verified', data: this.#record.verified });
  }

  /** Clients know an agent by the name that they asked for it by, which need not be its profile's. */
  #underGivenName(receipt: Receipt): Receipt {
    const { choice } = this.#setting;
    if (choice.kind === 'own') return receipt;
    const { name } = choice;
    return { ...receipt, model: name, external: name, route_meta: { provider: name, external: true } };
  }

  /** A full disk fails the turn, but must not keep its revert token from the client. */
  #save(first?: () => void): void {
    try {
      first?.();
      this.#setting.stored.saveTurn(this.#number, this.#record);
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#record.error ??= describeError(error);
    this.#stopWorker.abort();
  }
}
