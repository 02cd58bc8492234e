import { UsageError } from '../../events/errors.ts';
import type { Config } from '../config/config.ts';
import { type LaneSpec, parseLaneSpecs } from './lane-spec.ts';
import { planLanes } from './plan.ts';

export function parseExaminerSpec(text: string, config: Config): LaneSpec {
  const [spec, ...more] = text.trim() ? parseLaneSpecs(text, config, { budget: config.laneBudget }) : [];
  if (spec && more.length === 0) return spec;
  throw new UsageError(`the examiner must be one lane spec, not "${text}"`, ['for example: ext:claude']);
}

/** Where this examiner connects, and with which key. Throws a UsageError if it could not start here. */
export function examinerNotices(text: string, config: Config): string[] {
  const [access] = planLanes([{ ...parseExaminerSpec(text, config), id: 'Examiner' }], config).notices;
  return [`${access}; it starts only if tests leave a race open`];
}
