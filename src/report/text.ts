import { oneLine, plainText } from '../events/plain-text.ts';
import { undoableFiles } from '../events/receipt.ts';
import type { Report } from '../lanes/results/report.ts';
import { counted } from '../verdict/ranking/phrases.ts';
import type { Choice, Dispute } from '../verdict/verdict.ts';
import { gridText } from './grid.ts';
import { describeDispute, disputeKind, disputeValues, matrixOf } from './race/cross-tests.ts';
import { failedChecks } from './race/failed-checks.ts';
import {
  checkAndCostLine,
  headline,
  laneName,
  opinionLine,
  questions,
  ranked,
  remarks,
  SCRIPTED,
  scoreboard,
  setupOutput,
  summary,
  taskLines,
} from './race/findings.ts';
import { choiceOutputs, NO_OUTPUT, WHICH_BEHAVIOUR } from './race/probes.ts';
import { sections } from './sections.ts';
import { textTable } from './table.ts';
import { paragraph } from './words.ts';

const MAX_DISPUTES = 3;
const MAX_CHECK_LINES = 14;
const MAX_TASK_CHARS = 150;
const MAX_PATH_CHARS = 400;
const MAX_VALUE_CHARS = 200;
const MAX_NAME_CHARS = 30;
const MAX_OUTPUT_LINES = 6;

/** The lanes' answers are shown when there is only one lane, or when no lane changed a file. */
function answers({ lanes }: Report): string[] {
  if (lanes.length > 1 && lanes.some((lane) => lane.files.length > 0)) return [];
  return lanes
    .filter((lane) => lane.answer.trim() !== '' && lane.answer.trim() !== lane.question)
    .map((lane) => plainText(`${lanes.length > 1 ? `${laneName(lane)} says:\n` : ''}${lane.answer.trim()}`));
}

/** Before the user undoes a turn in their own folder, they see every file that this would change. */
function undoable({ lanes: [lane] }: Report): string[] {
  if (!lane?.receipt?.revert_token) return [];
  const files = undoableFiles(lane.receipt).map((file) => `  ${oneLine(file, MAX_PATH_CHARS)}`);
  return files.length > 0 ? ['The turn changed, and an undo takes back:', ...files] : [];
}

function reasons(report: Report): string[] {
  const width = Math.max(...report.lanes.map(({ id }) => id.length));
  return ranked(report).flatMap((lane) =>
    remarks(lane, report).map((remark, index) =>
      paragraph(remark, `  ${(index === 0 ? lane.id : '').padEnd(width)}  `),
    ),
  );
}

/** Each name beside its value. A probe's output keeps its lines. */
function outputsText(values: readonly (readonly [name: string, value: string])[]): string[] {
  const width = Math.min(MAX_NAME_CHARS, Math.max(8, ...values.map(([name]) => name.length)));
  return values.flatMap(([name, value]) => {
    const lines = (value || NO_OUTPUT).split('\n');
    const shown = lines.length > MAX_OUTPUT_LINES ? ['…', ...lines.slice(1 - MAX_OUTPUT_LINES)] : lines;
    const leadOf = (at: number): string => `    ${(at === 0 ? oneLine(name, width) : '').padEnd(width)}  `;
    return shown.map((line, at) => paragraph(oneLine(line, MAX_VALUE_CHARS), leadOf(at)));
  });
}

function disputeText(dispute: Dispute): string[] {
  const values = disputeValues(dispute);
  return [
    paragraph(`${disputeKind(dispute)} ${dispute.id}: ${oneLine(dispute.test, MAX_VALUE_CHARS)}`),
    paragraph(describeDispute(dispute), '  '),
    ...outputsText(dispute.probe ? values : values.map(([name, value]) => [name, oneLine(value, MAX_VALUE_CHARS)])),
  ];
}

function choiceText(choice: Choice | null | undefined): string[] {
  if (!choice) return [];
  return [
    paragraph(`${WHICH_BEHAVIOUR} Probe ${choice.id}: ${choice.name}`),
    paragraph(choice.claim, '  '),
    ...outputsText(choiceOutputs(choice)),
  ];
}

function answerSteps(id: string, lanes: Report['lanes']): (string[] | false)[] {
  const asker = lanes.find(({ question }) => question !== null);
  if (!asker) return [];
  return [
    [`chimera code --resume ${id} ANSWER`, lanes.length > 1 ? 'answer, to all lanes' : 'answer'],
    lanes.length > 1 && [`chimera send ${id} ANSWER --lane ${asker.id}`, `to ${asker.id} alone`],
  ];
}

function nextSteps({ id, lanes, evidence, landed, in_place: inPlace }: Report): string {
  const changed = lanes.filter((lane) => lane.files.length > 0).sort((a, b) => a.rank - b.rank);
  const [best, ...others] = changed;
  const twins = evidence?.lanes.find((lane) => lane.id === best?.id)?.identicalTo ?? [];
  const second = others.find((lane) => !twins.includes(lane.id));
  const open = evidence?.disputes.find((dispute) => dispute.answer === null);
  const pick = evidence?.pick;
  const mayLand = best && !inPlace && landed.length === 0 && evidence?.verdict !== 'none_passed';
  const wasInterrupted = lanes.some(({ reason }) => reason === 'interrupted');
  const hasFailure = evidence?.lanes.some((lane) => lane.id === best?.id && lane.failure);
  const steps = [
    ...answerSteps(id, lanes),
    evidence?.setupFault && [`chimera verdict ${id} --recheck`, 'once that is mended'],
    wasInterrupted && [`chimera code --resume ${id} --retry`, 'go on with the task'],
    evidence?.open && [`chimera verdict ${id} --examine`, 'have an examiner probe it'],
    evidence?.choice && [`chimera verdict ${id} --right OPTION`, 'choose a behaviour'],
    open && [`chimera verdict ${id} --right ${open.id}`, 'or --wrong'],
    !wasInterrupted && hasFailure && [`chimera code --resume ${id} --retry`, 'send each what it fails'],
    best && [`chimera diff ${id} ${best.id}`, `what ${best.id} changed`],
    best && second && [`chimera diff ${id} ${best.id} ${second.id}`, `${best.id} against ${second.id}`],
    mayLand && [`chimera land ${id} ${pick ?? 'LANE'}`, pick ? `merge ${pick} into your files` : 'merge your choice'],
    (lanes[0]?.receipt?.revert_token || landed.length > 0) && ['chimera undo', 'take it back'],
    !mayLand && landed.length === 0 && [`chimera code --resume ${id} TASK`, 'go on'],
  ];
  return textTable(steps.filter((step) => Array.isArray(step)));
}

/**
 * A race for a terminal of 80 columns. It ends with the verdict and the next steps, so that those stay on the screen.
 */
export function raceText(report: Report): string {
  const disputes = report.evidence?.disputes ?? [];
  const unshown = disputes.length - MAX_DISPUTES;
  const [task = 'no task yet', ...latest] = taskLines(report, MAX_TASK_CHARS);
  return sections(
    [paragraph(`Race ${report.id}: ${task}`), ...latest.map((line) => paragraph(line))],
    report.scripted ? SCRIPTED : '',
    ...answers(report),
    undoable(report),
    gridText(scoreboard(report)),
    paragraph(checkAndCostLine(report)),
    setupOutput(report).replace(/^(?=.)/gm, '  '),
    ...failedChecks(ranked(report), MAX_CHECK_LINES).map(({ who, command, lines }) => [
      paragraph(`${who} \`${command}\`:`),
      ...lines.map((line) => `  ${line}`),
    ]),
    gridText(matrixOf(report)),
    ...disputes.slice(0, MAX_DISPUTES).map(disputeText),
    unshown > 0 ? `${counted(unshown, 'more disputed test')}: chimera cohorts show ${report.id} --json` : '',
    choiceText(report.evidence?.choice),
    paragraph(opinionLine(report)),
    report.warnings.map((warning) => paragraph(warning, 'warning: ')),
    [paragraph(headline(report)), paragraph(summary(report)), ...reasons(report)].filter(Boolean),
    ...questions(report).map(({ heading, question }) => [
      heading,
      ...question.split('\n').map((line) => paragraph(line, '  ')),
    ]),
    nextSteps(report),
  );
}
