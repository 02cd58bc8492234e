import { Box } from 'ink';
import type { ReactNode } from 'react';
import { describeDispute, disputeKind, disputeValues } from '../../report/race/cross-tests.ts';
import type { Answer, Dispute } from '../../verdict/verdict.ts';
import { blend, type Line, span } from '../text/line.ts';
import { safeLine, safeLines } from '../text/safe.ts';
import { useTheme } from './context.ts';
import { borderOf } from './frame.tsx';
import { Labelled, Paragraph } from './text.tsx';

const VALUE_NAME_WIDTH = 11;
const LEFT_EDGE = { borderTop: false, borderRight: false, borderBottom: false, paddingLeft: 1 };

export interface DisputeProps {
  dispute: Dispute;
  /** The test's code, highlighted. */
  code: Line[];
  /** Such as ` 1 of 3`. */
  position: string;
  keys: Record<Answer, string>;
}

function Lines({ lines, max }: { lines: Line[]; max: number }): ReactNode {
  const shown = lines.length > max ? [...lines.slice(0, max), [span('…')]] : lines;
  return shown.map((line, y) => <Paragraph key={y} line={line} code />);
}

/** Asks whether a test is right. `maxLines` limits each value and the code. */
export function DisputeCard({
  dispute,
  code,
  position,
  keys,
  maxLines,
}: DisputeProps & { maxLines: number }): ReactNode {
  const theme = useTheme();
  const question = (['right', 'wrong'] as const).flatMap((answer) => [
    span(` ${keys[answer]} `, blend(theme.accent, theme.selected)),
    span(` this test is ${answer}   `, theme.accent),
  ]);
  return (
    <>
      <Paragraph
        line={[span(`${disputeKind(dispute)}${position}: `, theme.warn), span(safeLine(dispute.test), theme.strong)]}
      />
      <Paragraph line={[span(safeLine(describeDispute(dispute)), theme.dim)]} />
      {disputeValues(dispute).map(([name, value], index, all) => {
        const style = index < all.length - 1 ? theme.good : theme.bad;
        return (
          <Labelled key={name} label={[span(safeLine(name), theme.dim)]} width={VALUE_NAME_WIDTH}>
            <Lines lines={safeLines(value.trimEnd()).map((line) => [span(line, style)])} max={maxLines} />
          </Labelled>
        );
      })}
      <Paragraph line={question} />
      <Box flexDirection="column" borderStyle={borderOf('▏', theme.border)} {...LEFT_EDGE}>
        <Lines lines={code} max={maxLines} />
      </Box>
    </>
  );
}
