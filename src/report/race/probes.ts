// What a report says of the examiner and of probes.

import { showCost } from '../../events/figure.ts';
import { oneLine } from '../../events/plain-text.ts';
import { showReason } from '../../events/reason.ts';
import type { ExaminerReport } from '../../lanes/results/report.ts';
import { groupBy } from '../../verdict/group-by.ts';
import { BASE, type Choice, type Dispute } from '../../verdict/verdict.ts';

const MAX_ERROR_CHARS = 400;

export const NO_OUTPUT = '(no output)';
/** Follows the key or the command that starts an examiner. */
export const OFFER = 'has an agent probe what the tests leave open, for the cost of a turn';
export const WHICH_BEHAVIOUR = 'Which behaviour do you want?';

const asSentence = (text: string): string => (/[.!?]["'”`]?$/.test(text) ? text : `${text}.`);

export function examinerLine({ label, totals, reason, error }: ExaminerReport): string {
  const cost = totals.costUsd.value === null ? 'reported no cost' : `cost ${showCost(totals.costUsd)}`;
  const stopped =
    reason === null || reason === 'completed'
      ? ''
      : `, and stopped: ${oneLine(error ?? showReason(reason), MAX_ERROR_CHARS)}`;
  return asSentence(`The examiner (${label}) ${cost}${stopped}`);
}

export function describeProbe({ claim, ground }: NonNullable<Dispute['probe']>, author: string): string {
  if (author === 'user') return `You kept this command: ${asSentence(claim)}`;
  return `The examiner claims: ${asSentence(claim)} ${ground ? `Its ground: ${asSentence(ground)}` : 'It gives no ground.'}`;
}

/** The results that printed the same, together. */
export function groupedOutputs(outputs: Readonly<Record<string, string>>): { lanes: string[]; output: string }[] {
  const groups = groupBy(Object.entries(outputs), ([, output]) => output);
  return [...groups].map(([output, group]) => ({ lanes: group.map(([lane]) => lane), output }));
}

/** What the probe printed on the base, and then each behaviour under the id that chooses it. */
export function choiceOutputs({ base, options }: Choice): [name: string, output: string][] {
  return [
    [BASE, base],
    ...options.map(({ id, lanes, output }): [string, string] => [`${id} ${lanes.join(', ')}`, output]),
  ];
}

export function howToChoose(raceId: string): string {
  return `Choose with \`chimera verdict ${raceId} --right OPTION\`, where OPTION is the id before the lanes.`;
}
