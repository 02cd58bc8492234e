import type { ReactNode } from 'react';
import { type Line, span } from '../text/line.ts';
import { safeLine } from '../text/safe.ts';
import { useTheme } from './context.ts';
import { Dialog } from './dialog.tsx';
import { List } from './table.tsx';
import { Paragraph } from './text.tsx';

interface QuestionProps {
  height: number;
  text: string;
  choices: readonly { label: string; detail: string }[];
  chosen: number;
}

export function Question({ height, text, choices, chosen }: QuestionProps): ReactNode {
  const theme = useTheme();
  const cells = (choice: QuestionProps['choices'][number]): Line[] => [
    [span(`${choices.indexOf(choice) + 1} `, theme.accent), span(safeLine(choice.label))],
  ];
  return (
    <Dialog
      height={height}
      head={<Paragraph line={[span(safeLine(text), theme.heading)]} />}
      list={<List items={choices} chosen={chosen} cells={cells} />}
      detail={<Paragraph line={[span(safeLine(choices[chosen]?.detail ?? ''))]} />}
      hints="enter or a number chooses · esc goes back"
    />
  );
}
