import { Box } from 'ink';
import type { ReactNode } from 'react';
import { NO_OUTPUT, WHICH_BEHAVIOUR } from '../../report/race/probes.ts';
import { BASE, type Choice } from '../../verdict/verdict.ts';
import { blend, type Line, span } from '../text/line.ts';
import { safeLine, safeLines } from '../text/safe.ts';
import { useTheme } from './context.ts';
import { borderOf } from './frame.tsx';
import { Paragraph } from './text.tsx';

const MIN_COLUMN_WIDTH = 22;
export const LEFT_EDGE = { borderTop: false, borderRight: false, borderBottom: false, paddingLeft: 1 };

interface Column {
  title: Line;
  output: string;
}

/** What a probe printed on each group of results, side by side as far as there is room. A long one shows its end. */
export function Outputs({ columns, maxLines }: { columns: Column[]; maxLines: number }): ReactNode {
  const border = borderOf('▏', useTheme().border);
  return (
    <Box flexWrap="wrap" columnGap={1}>
      {columns.map(({ title, output }, x) => {
        const lines = safeLines(output || NO_OUTPUT);
        const shown = lines.length > maxLines ? ['…', ...lines.slice(-maxLines)] : lines;
        return (
          <Box
            key={x}
            flexDirection="column"
            flexGrow={1}
            flexBasis={MIN_COLUMN_WIDTH}
            borderStyle={border}
            {...LEFT_EDGE}
          >
            <Paragraph line={title} />
            {shown.map((line, y) => (
              <Paragraph key={y} line={[span(line)]} code />
            ))}
          </Box>
        );
      })}
    </Box>
  );
}

/** Asks which of the lanes' behaviours the user wants. Each is chosen by its number. */
export function ChoiceCard({ choice, maxLines }: { choice: Choice; maxLines: number }): ReactNode {
  const theme = useTheme();
  const key = (number: number): Line => [span(` ${number} `, blend(theme.accent, theme.selected))];
  const options = choice.options.map(({ lanes, output }, at) => ({
    title: [...key(at + 1), span(` ${lanes.join(', ')}`, theme.accent)],
    output,
  }));
  return (
    <Box flexDirection="column">
      <Paragraph line={[span(`${WHICH_BEHAVIOUR} `, theme.warn), span(safeLine(choice.claim), theme.strong)]} />
      <Outputs columns={[{ title: [span(BASE, theme.dim)], output: choice.base }, ...options]} maxLines={maxLines} />
      <Paragraph line={[...key(0), span(' it does not matter', theme.accent)]} />
    </Box>
  );
}
