import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Report } from '../../lanes/results/report.ts';
import { matrixOf } from '../../report/race/cross-tests.ts';
import {
  checkAndCostLine,
  headline,
  opinionLine,
  ranked,
  remarks,
  setupOutput,
  summary,
} from '../../report/race/findings.ts';
import { span } from '../text/line.ts';
import { safeLine } from '../text/safe.ts';
import { widthOf } from '../text/width.ts';
import { verdictStyle } from '../theme/styles.ts';
import { laneStyle } from '../theme/theme.ts';
import { useTheme } from './context.ts';
import { DisputeCard, type DisputeProps } from './dispute.tsx';
import { Table } from './table.tsx';
import { Labelled, Paragraph } from './text.tsx';

const MAX_NAME_WIDTH = 28;
const MIN_CARD_WIDTH = 56;
const PANEL_LINES = 4;

interface VerdictProps {
  report: Report;
  card: DisputeProps | null;
}

function Headline({ report }: { report: Report }): ReactNode {
  const style = verdictStyle(report.evidence, useTheme());
  return <Paragraph line={[span(safeLine(headline(report)), style), span(`  ${safeLine(summary(report))}`)]} />;
}

/** Each lane, best first, with the reason for its rank. */
function Ranking({ report }: { report: Report }): ReactNode {
  const theme = useTheme();
  const lanes = ranked(report).map((lane) => {
    const rank = span(report.verdict === 'unverified' ? '' : `${lane.rank}. `, theme.dim);
    const name = span(safeLine(`${lane.id} ${lane.label}`), laneStyle(theme, report.lanes.indexOf(lane)));
    return { lane, label: [rank, name] };
  });
  const width = Math.min(MAX_NAME_WIDTH, Math.max(...lanes.map(({ label }) => widthOf(label))));
  return (
    <Box flexDirection="column">
      {lanes.map(({ lane, label }) => (
        <Labelled key={lane.id} label={label} width={width}>
          <Box flexDirection="column" marginLeft={2}>
            <Paragraph line={[span(safeLine(remarks(lane, report).join('; ')))]} />
          </Box>
        </Labelled>
      ))}
    </Box>
  );
}

/** The cross-tests and the disputed test: side by side where there is room, and else the disputed test first. */
function Evidence({ report, card, maxLines }: VerdictProps & { maxLines: number }): ReactNode {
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
export function VerdictPanel({ shows, ...props }: VerdictProps & { shows: 'all' | 'ranking' | 'headline' }): ReactNode {
  return (
    <Box flexDirection="column" rowGap={1}>
      <Box flexDirection="column">
        <Headline report={props.report} />
        {shows !== 'headline' && <Ranking report={props.report} />}
      </Box>
      {shows === 'all' && <Evidence {...props} maxLines={PANEL_LINES} />}
    </Box>
  );
}

/** All of the verdict. The question comes first, so that it shows on the smallest screen. */
export function VerdictPage({ report, card }: VerdictProps): ReactNode {
  const { dim } = useTheme();
  const aside = report.evidence?.setAside ?? [];
  const notes = [
    checkAndCostLine(report),
    aside.length > 0 ? `Set aside, red everywhere: ${aside.join(', ')}` : '',
    opinionLine(report),
    ...setupOutput(report).split('\n'),
  ];
  return (
    <Box flexDirection="column" rowGap={1}>
      <Headline report={report} />
      <Evidence report={report} card={card} maxLines={Infinity} />
      <Ranking report={report} />
      <Box flexDirection="column">
        {notes.filter(Boolean).map((note, y) => (
          <Paragraph key={y} line={[span(safeLine(note), dim)]} />
        ))}
      </Box>
    </Box>
  );
}
