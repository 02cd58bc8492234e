import { Box } from 'ink';
import type { ReactNode } from 'react';
import { span } from '../text/line.ts';
import { useTheme } from './context.ts';
import { Labelled, Paragraph } from './text.tsx';

const TERM_WIDTH = 28;

export interface HelpSection {
  title: string;
  terms: readonly (readonly [term: string, meaning: string])[];
}

export function Help({ width, sections }: { width: number; sections: readonly HelpSection[] }): ReactNode {
  const { heading, accent } = useTheme();
  return sections.map(({ title, terms }) => (
    <Box key={title} flexDirection="column" marginBottom={1}>
      <Paragraph line={[span(title, heading)]} />
      {terms.map(([term, meaning]) => (
        <Labelled
          key={term + meaning}
          label={[span(`  ${term}`, accent)]}
          width={Math.min(Math.max(TERM_WIDTH, term.length + 4), Math.floor(width * 0.7))}
        >
          <Paragraph line={[span(meaning)]} />
        </Labelled>
      ))}
    </Box>
  ));
}
