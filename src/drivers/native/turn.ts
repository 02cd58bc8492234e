import type { WriteLog } from '../../events/driver.ts';
import type { LoopEventBody, TurnResult } from '../../events/loop-event.ts';
import type { WorkerFacts } from '../../events/receipt.ts';
import { type Progress, promptTokens } from '../../events/usage.ts';
import { awakeMs } from '../../process/suspend.ts';
import { Guards } from './guards.ts';
import { Meter } from './model/meter.ts';
import { Model } from './model/model.ts';
import type { LoopSettings } from './settings.ts';
import { Steps } from './steps.ts';

/** In a lane's own folder every change is the worker's, so nobody needs to be told. */
const UNLOGGED: WriteLog = {
  begin: async () => {},
  file: (_path, _content, write) => write(),
  command: (run) => run(),
};

/** One turn of the own loop: what it may still do, and what it has done and used so far. */
export class Turn {
  readonly settings: LoopSettings;
  readonly writes: WriteLog;
  readonly meter = new Meter();
  /** The main agent's replies. A role's replies count towards the cost, but not as steps. */
  readonly steps: Steps;
  /** Each part of the turn writes here what it did, once it has done it. */
  readonly facts: Partial<WorkerFacts> = {};
  /** The model that works the task, once it is known. */
  mainModel: Model | null = null;
  readonly #controller = new AbortController();
  readonly #models = new Map<string, Promise<Model>>();
  readonly #startedAt = awakeMs();
  #guards: Promise<Guards> | undefined;
  #ended: Promise<void> | undefined;
  #answer = '';
  #writing = false;

  constructor(settings: LoopSettings, writes = UNLOGGED) {
    this.writes = writes;
    this.settings = settings;
    this.steps = new Steps(settings.maxSteps);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  cancel(): void {
    this.#controller.abort();
  }

  guards(): Promise<Guards> {
    this.signal.throwIfAborted();
    this.#guards ??= Guards.open(this);
    return this.#guards;
  }

  /** Stops whatever is still going on, and waits until the turn has no process left. */
  async end(): Promise<void> {
    this.cancel();
    // If the guards failed to open, the turn has already failed. If they fail to close, it must still give its result.
    this.#ended ??= this.#guards?.then((guards) => guards.close()).catch(() => {});
    await this.#ended;
  }

  /** The model of that name. Its requests count towards this turn. */
  model(name: string): Promise<Model> {
    const model = this.#models.get(name) ?? Model.open(this.settings.locate(name), this);
    this.#models.set(name, model);
    return model;
  }

  /** Follows the turn's events, so that the answer is the model's last text even if that was cut short. */
  observe(event: LoopEventBody): void {
    if (event.type === 'assistant_chunk') this.#answer = (this.#writing ? this.#answer : '') + event.data;
    if (event.type === 'assistant') this.#answer = event.data.content.trim() ? event.data.content : this.#answer;
    if (event.type !== 'thinking_chunk') this.#writing = event.type === 'assistant_chunk';
  }

  /** The main model as the provider named it in its latest reply. */
  get reportedModel(): string | null {
    return this.steps.taken.at(-1)?.model ?? null;
  }

  get progress(): Progress {
    const contextTokens = this.#promptSizes().at(-1);
    const contextWindow = this.mainModel?.knownWindow ?? undefined;
    return { ...this.meter.use, turnCount: this.steps.taken.length, contextTokens, contextWindow };
  }

  result(reason: string, error: string | null): Omit<TurnResult, 'messages'> {
    const sizes = this.#promptSizes();
    return {
      ...this.meter.use,
      turnCount: this.steps.taken.length,
      reason,
      error,
      answer: this.#answer,
      durationMs: Math.round(awakeMs() - this.#startedAt),
      facts: {
        model: this.reportedModel ?? this.mainModel?.name ?? null,
        context_peak_tokens: sizes.length > 0 ? Math.max(...sizes) : null,
        tokens_per_second: this.meter.tokensPerSecond,
        ...this.facts,
      },
    };
  }

  #promptSizes(): number[] {
    return this.steps.taken.flatMap(({ usage }) => (usage ? [promptTokens(usage)] : []));
  }
}
