import { UsageError } from '../../events/errors.ts';
import type { Config } from '../config/config.ts';
import { CURRENT_MODELS } from './known-models.ts';

const WINDOW_SUFFIX = /\[(\d{1,6}(?:\.\d{1,3})?)([km])\]$/i;

/** The model of a turn that names none. There may be no key for it. */
export function defaultModelName(config: Config): string {
  return config.env.ANTHROPIC_MODEL?.trim() || CURRENT_MODELS.anthropic;
}

/** Splits `glm-5.2[1m]` into the name that is sent and the context window that it states. */
export function splitWindow(model: string): { name: string; contextWindow: number | null } {
  const [suffix = '', amount, unit] = WINDOW_SUFFIX.exec(model) ?? [];
  const name = model.slice(0, model.length - suffix.length);
  const contextWindow = unit ? Math.round(Number(amount) * (unit.toLowerCase() === 'm' ? 1e6 : 1e3)) : null;
  if (/[[\]]/.test(name) || contextWindow === 0) {
    throw new UsageError(`bad context window in "${model}"`, ['end the name with a size such as [200k] or [1m]']);
  }
  if (!/^[^\s\p{C}]+$/u.test(name)) {
    throw new UsageError(`"${model}" is not a model's name`, ['a name has no spaces; commas go between lanes']);
  }
  return { name, contextWindow };
}
