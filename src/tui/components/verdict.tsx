import { Box } from 'ink';
import type { ReactNode } from 'react';
import { oneLine } from '../../events/plain-text.ts';
import type { Report } from '../../lanes/results/report.ts';
import { matrixOf } from '../../report/race/cross-tests.ts';
import { failedChecks } from '../../report/race/failed-checks.ts';
import {
  checkAndCostLine,
  headline,
  opinionLine,
  ranked,
  remarks,
  setupOutput,
  summary,
} from '../../report/race/findings.ts';
import type { Basis } from '../../verdict/verdict.ts';
import { span } from '../text/line.ts';
import { safeLine } from '../text/safe.ts';
import { widthOf } from '../text/width.ts';
import { verdictStyle } from '../theme/styles.ts';
import { laneStyle } from '../theme/theme.ts';
import { useTheme } from './context.ts';
import { DisputeCard, type DisputeProps } from './dispute.tsx';
import { ChoiceCard } from './outputs.tsx';
import { Table } from './table.tsx';
import { Labelled, Paragraph, Row } from './text.tsx';

const MAX_NAME_WIDTH = 28;
const MIN_CARD_WIDTH = 56;
const MAX_ANSWER_CHARS = 1000;
const FAILURE_LINES = 80;
const PANEL_LINES = 4;
/** The summary itself says when the verdict rests on a probe, or on nothing. */
const RANKED_BY: Record<Basis, string> = {
  answer: 'Ranked by your answer.',
  hidden_tests: 'Ranked by the hidden tests.',
  tests: 'Ranked by the tests.',
  probes: '',
  default: '',
};

interface VerdictProps {
  report: Report;
  card: DisputeProps | null;
  /** The key that takes the race further, and what it does. */
  next: [key: string, does: string] | null;
}

function Headline({ report, next }: Omit<VerdictProps, 'card'>): ReactNode {
  const theme = useTheme();
  const style = verdictStyle(report.evidence, theme);
  return (
    <Box flexDirection="column">
      <Paragraph
        line={[
          span(safeLine(headline(report)), style),
          span(`  ${safeLine(`${summary(report)} ${RANKED_BY[report.basis]}`.trim())}`),
        ]}
      />
      {next && <Paragraph line={[span(next[0], theme.accent), span(` ${next[1]}`, theme.dim)]} />}
    </Box>
  );
}

function quote(answer: string): string {
  return `“${oneLine(answer.replace(/[`*]|^#+ /gm, ''), MAX_ANSWER_CHARS)}”`;
}

/** Each lane, best first, with the reason for its rank and then its own summary. */
function Ranking({ report, answers }: { report: Report; answers: 'none' | 'line' | 'paragraph' }): ReactNode {
  const theme = useTheme();
  const lanes = ranked(report).map((lane) => {
    const rank = span(report.verdict === 'unverified' ? '' : `${lane.rank}. `, theme.dim);
    const name = span(safeLine(`${lane.id} ${lane.label}`), laneStyle(theme, report.lanes.indexOf(lane)));
    return { lane, label: [rank, name] };
  });
  const Answer = answers === 'line' ? Row : Paragraph;
  const width = Math.min(MAX_NAME_WIDTH, Math.max(...lanes.map(({ label }) => widthOf(label))));
  return (
    <Box flexDirection="column">
      {lanes.map(({ lane, label }) => (
        <Labelled key={lane.id} label={label} width={width}>
          <Box flexDirection="column" marginLeft={2}>
            <Paragraph line={[span(safeLine(remarks(lane, report).join('; ')))]} />
            {answers !== 'none' && lane.answer.trim() !== '' && (
              <Answer line={[span(safeLine(quote(lane.answer)), theme.dim)]} />
            )}
          </Box>
        </Labelled>
      ))}
    </Box>
  );
}

/** The cross-tests and the disputed test: side by side where there is room, and else the disputed test first. */
function Evidence({ report, card, maxLines }: Omit<VerdictProps, 'next'> & { maxLines: number }): ReactNode {
  const theme = useTheme();
  const { head, rows, cells } = matrixOf(report);
  if (rows.length === 0 && !card) return null;
  const styles = { pass: theme.good, fail: theme.bad, 'n/a': theme.dim };
  const matrix = [
    head.map((text) => [span(safeLine(text), theme.dim)]),
    ...rows.map((row, y) =>
      row.map((text, x) => [span(safeLine(text), x === 0 ? '' : styles[cells[y]?.[x - 1]?.outcome ?? 'n/a'])]),
    ),
  ];
  return (
    <Box flexDirection="row-reverse" justifyContent="flex-end" flexWrap="wrap" columnGap={4} rowGap={1}>
      {card && (
        <Box flexDirection="column" flexGrow={1} flexBasis={MIN_CARD_WIDTH}>
          <DisputeCard {...card} maxLines={maxLines} />
        </Box>
      )}
      {rows.length > 0 && (
        <Box flexDirection="column">
          <Table rows={matrix} columns={head.map(() => ({ flexShrink: 1 }))} />
        </Box>
      )}
    </Box>
  );
}

/** The verdict above the diff. The caller takes the fullest that fits. */
export function VerdictPanel({
  shows,
  ...props
}: VerdictProps & { shows: 'all' | 'answers' | 'ranking' | 'headline' }): ReactNode {
  const choice = props.report.evidence?.choice;
  return (
    <Box flexDirection="column" rowGap={1}>
      <Box flexDirection="column">
        <Headline {...props} />
        {shows !== 'headline' && <Ranking report={props.report} answers={shows === 'ranking' ? 'none' : 'line'} />}
      </Box>
      {shows === 'all' && choice && <ChoiceCard choice={choice} maxLines={PANEL_LINES} />}
      {shows === 'all' && <Evidence {...props} maxLines={PANEL_LINES} />}
    </Box>
  );
}

/** All of the verdict. The question comes first, so that it shows on the smallest screen. */
export function VerdictPage({ report, card, next }: VerdictProps): ReactNode {
  const { dim, bad } = useTheme();
  const aside = report.evidence?.setAside ?? [];
  const notes = [
    checkAndCostLine(report),
    aside.length > 0 ? `Set aside, as they fail everywhere: ${aside.join(', ')}` : '',
    report.examiner?.answer
      ? `The examiner says, which is no evidence: ${oneLine(report.examiner.answer, MAX_ANSWER_CHARS)}`
      : '',
    opinionLine(report),
    ...setupOutput(report).split('\n'),
  ];
  return (
    <Box flexDirection="column" rowGap={1}>
      <Headline report={report} next={next} />
      {report.evidence?.choice && <ChoiceCard choice={report.evidence.choice} maxLines={Infinity} />}
      <Evidence report={report} card={card} maxLines={Infinity} />
      <Ranking report={report} answers="paragraph" />
      {failedChecks(ranked(report), FAILURE_LINES).map(({ who, command, lines }, at) => (
        <Box key={at} flexDirection="column">
          <Paragraph line={[span(safeLine(`✗ ${who} ${command}`), bad)]} />
          {lines.map((line, y) => (
            <Paragraph key={y} code line={[span(safeLine(line))]} />
          ))}
        </Box>
      ))}
      <Box flexDirection="column">
        {notes.filter(Boolean).map((note, y) => (
          <Paragraph key={y} line={[span(safeLine(note), dim)]} />
        ))}
      </Box>
    </Box>
  );
}
