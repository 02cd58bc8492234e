/** How hard a model is asked to think, from least to most. */
export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** The highest of a worker's own levels that is not above `wanted`, or else its lowest. */
export function nearestEffort(wanted: Effort, offered: readonly string[]): Effort | undefined {
  const known = EFFORTS.filter((level) => offered.includes(level));
  return known.findLast((level) => EFFORTS.indexOf(level) <= EFFORTS.indexOf(wanted)) ?? known[0];
}

export function noEffortSetting(worker: string): string {
  return `${worker} has no setting for effort on this model, so --effort does not reach it`;
}
