import { addUsage, type Progress, promptTokens, type Usage } from '../../events/usage.ts';
import { costSince } from '../agent/spending.ts';
import { type AssistantLine, type ResultLine, succeeded } from './stream-json-lines.ts';

type ModelUses = NonNullable<ResultLine['modelUsage']>;

function plus(total: Usage | null, more: Usage | null | undefined): Usage | null {
  return more ? addUsage(total, more) : total;
}

function usageOf(uses: ModelUses | undefined): Usage | null {
  return Object.values(uses ?? {}).reduce<Usage | null>((total, { usage }) => plus(total, usage), null);
}

function costOf(uses: ModelUses): number {
  return Object.values(uses).reduce((total, { costUsd = 0 }) => total + costUsd, 0);
}

/** Qwen Code puts zeros on every block of a reply but the last. */
export function nonZeroUsage(usage: Usage | null | undefined): Usage | null {
  return usage && promptTokens(usage) + usage.output_tokens > 0 ? usage : null;
}

/**
 * Counts the steps, tokens and cost of one stream-json run. A `result` line gives the final figures for what came
 * before it.
 */
export class StreamJsonMeter {
  readonly #earlierCostUsd: number | null;
  #costBeforeRun: number | undefined;
  #costUsd: number | null = null;
  #settled: { steps: number | null; usage: Usage | null } = { steps: 0, usage: null };
  #open: { steps: number; usage: Usage | null } = { steps: 0, usage: null };
  #replies = 0;
  #hadFailure = false;
  /** The model's latest reply. It is `over` once a tool has answered it or its usage is known. */
  #reply: { id: string | undefined; over: boolean; counted: boolean } | null = null;
  #contextTokens: number | undefined;
  #contextWindow: number | undefined;

  constructor(earlierCostUsd: number | null) {
    this.#earlierCostUsd = earlierCostUsd;
  }

  get progress(): Progress {
    const steps = this.#settled.steps === null ? null : this.#settled.steps + this.#open.steps;
    return {
      contextTokens: this.#contextTokens,
      contextWindow: this.#contextWindow,
      costUsd: this.#costUsd,
      usage: plus(this.#settled.usage, this.#open.usage),
      turnCount: this.#hadFailure ? Math.max(steps ?? 0, this.#replies) : steps,
    };
  }

  /** The counts on replies are not final until a `result` line comes. */
  get isProvisional(): boolean {
    return this.#open.usage !== null;
  }

  /**
   * Says whether a figure has changed. Claude repeats a reply's id and usage on each of its blocks; Qwen Code gives
   * each block an id of its own.
   */
  countBlock({ id, usage: given }: AssistantLine['message']): boolean {
    const repliesBefore = this.#replies;
    if (!this.#reply || (this.#reply.over && (id === undefined || id !== this.#reply.id))) {
      this.#reply = { id, over: false, counted: false };
      this.#replies++;
      this.#open.steps++;
    }
    const usage = nonZeroUsage(given);
    this.#reply.id = id;
    this.#reply.over = usage !== null || !given;
    if (!usage || this.#reply.counted) return this.#replies > repliesBefore;
    this.#reply.counted = true;
    this.#open.usage = plus(this.#open.usage, usage);
    this.#contextTokens = promptTokens(usage);
    return true;
  }

  endReply(): void {
    if (this.#reply) this.#reply.over = true;
  }

  countResult(result: ResultLine, model: string | null): void {
    this.#settleCost(result);
    this.#settled = { steps: this.#stepsAfter(result), usage: this.#usageAfter(result) };
    this.#open = { steps: 0, usage: null };
    this.#hadFailure ||= !succeeded(result);
    this.#contextWindow = result.modelUsage?.[model ?? '']?.contextWindow;
    this.endReply();
  }

  /** A failed run's `num_turns` also counts requests that the model never answered. */
  #stepsAfter(result: ResultLine): number | null {
    const more = succeeded(result) ? result.num_turns : this.#open.steps;
    return more === undefined ? this.#settled.steps || null : (this.#settled.steps ?? 0) + more;
  }

  #usageAfter(result: ResultLine): Usage | null {
    const { usage } = this.#settled;
    const since = result.model_usage_since_last_result;
    if (since) return plus(usage, usageOf(since)) ?? result.usage ?? null;
    const whole = this.#earlierCostUsd === null ? usageOf(result.modelUsage) : null;
    return whole ?? plus(usage, result.usage ?? this.#open.usage);
  }

  /** Every result line repeats the whole conversation's cost, so the lines are never added up. */
  #settleCost({ total_cost_usd: total, modelUsage, model_usage_since_last_result: since }: ResultLine): void {
    if (total === undefined) return;
    // Where the agent says what is new, that also holds for a session that a profile continues by its own flags.
    this.#costBeforeRun ??= since && modelUsage ? Math.min(total, costOf(modelUsage) - costOf(since)) : undefined;
    this.#costUsd = costSince(this.#costBeforeRun ?? this.#earlierCostUsd ?? 0, total);
  }
}
