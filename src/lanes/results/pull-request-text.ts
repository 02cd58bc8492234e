import { summaryOf } from '../../cohort/state/commit-message.ts';
import type { RaceLane, RaceState } from '../../cohort/state/race-state.ts';
import { fenced, literal } from '../../events/markdown-text.ts';
import { oneLine } from '../../events/plain-text.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import type { FileChange } from '../../workspace/store.ts';

const MAX_FILES = 50;
const MAX_LINE_CHARS = 300;

interface Proposed {
  changes: FileChange[];
  /** The commit's message, if the user wrote it. */
  message?: string;
  /** The branch has every file of the result that was tested. */
  isWhole: boolean;
}

const line = (text: string): string => literal(oneLine(text, MAX_LINE_CHARS));

/** What changed and which evidence backs it. It shows nothing of another lane's code. */
export function pullRequestText(race: RaceState, lane: RaceLane, { changes, message, isWhole }: Proposed): string {
  const [usersWords, summary] = [message?.trim().split('\n').slice(1).join('\n').trim(), summaryOf(lane)];
  const files = changes.slice(0, MAX_FILES).map(({ path, added, removed, binary }) => {
    return `- ${line(path)} (${binary ? 'binary' : `+${added} −${removed}`})`;
  });
  if (changes.length > MAX_FILES) files.push(`- and ${counted(changes.length - MAX_FILES, 'more file')}`);
  const partial = isWhole ? [] : ["This holds only some of the lane's files. The tests ran on all of them together."];
  const scripted = race.scripted ? ' The agents were scripted.' : '';
  return [
    '## What changed',
    // A code block, so that an agent's words mention nobody and close no issue.
    usersWords || (summary && `In the agent's words:\n\n${fenced(summary, 'text')}`),
    files.join('\n'),
    '## Evidence',
    [...evidenceOf(race, lane), ...partial].map((sentence) => `- ${sentence}`).join('\n'),
    `<sub>Lane ${lane.id} (${line(lane.label)}) of ${counted(race.lanes.length, 'lane')} in Chimera race ${line(race.id)}.${scripted}</sub>`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function evidenceOf({ verdict }: RaceState, { id }: RaceLane): string[] {
  const judged = verdict?.lanes.find((lane) => lane.id === id);
  if (!verdict || !judged) return ['This result has not been checked.'];
  const passed = verdict.disputes.filter(({ passes, fails, answer }) => {
    return passes.includes(id) && fails.length > 0 && answer !== 'wrong';
  });
  return [
    ...(verdict.check ? [`The check is: ${line(verdict.check.command)}`] : []),
    `Lane ${id}, ranked ${judged.rank} of ${verdict.lanes.length}: ${line(judged.why)}`,
    judged.proven
      ? 'A test or a probe fails before this change and passes with it.'
      : 'No test shows that this change does the task.',
    ...passed
      .slice(0, 10)
      .map(({ test, fails }) => `It passes "${line(test)}", which ${counted(fails.length, 'rival')} failed.`),
  ];
}
