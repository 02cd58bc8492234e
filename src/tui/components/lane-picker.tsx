import type { ReactNode } from 'react';
import { type Line, span } from '../text/line.ts';
import { safeLine } from '../text/safe.ts';
import { useTheme } from './context.ts';
import { Dialog } from './dialog.tsx';
import { List } from './table.tsx';
import { Paragraph, Row } from './text.tsx';

const NOTHING_RUNS =
  'No agent is installed and no provider has a key. `chimera doctor` gives the line that fixes each, and ' +
  '`chimera demo` needs neither.';

interface LanePickerProps {
  height: number;
  choices: readonly { spec: string; description: string; ticked: boolean }[];
  chosen: number;
  /** What Enter would race. */
  models: string;
}

export function LanePicker({ height, choices, chosen, models }: LanePickerProps): ReactNode {
  const theme = useTheme();
  const cells = ({ spec, description, ticked }: LanePickerProps['choices'][number]): Line[] => [
    [span(ticked ? '[x] ' : '[ ] ', theme.accent), span(safeLine(spec))],
    [span(safeLine(description), theme.dim)],
  ];
  const outcome = models ? `Races --models ${safeLine(models)}, and remembers that as [race] models.` : NOTHING_RUNS;
  return (
    <Dialog
      height={height}
      head={<Row line={[span('Who should race?', theme.heading), span('  This machine can run these.', theme.dim)]} />}
      list={<List items={choices} chosen={chosen} cells={cells} />}
      detail={<Paragraph line={[span(outcome)]} />}
      hints="space tick · enter start · esc back"
    />
  );
}
