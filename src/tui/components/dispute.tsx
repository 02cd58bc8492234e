import { Box } from 'ink';
import type { ReactNode } from 'react';
import { describeDispute, disputeKind, disputeValues } from '../../report/race/cross-tests.ts';
import { groupedOutputs } from '../../report/race/probes.ts';
import { type Answer, BASE, type Dispute } from '../../verdict/verdict.ts';
import { blend, type Line, span } from '../text/line.ts';
import { safeLine, safeLines } from '../text/safe.ts';
import { useTheme } from './context.ts';
import { borderOf } from './frame.tsx';
import { LEFT_EDGE, Outputs } from './outputs.tsx';
import { Labelled, Paragraph } from './text.tsx';

const VALUE_NAME_WIDTH = 11;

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

function ProbeOutputs({
  dispute: { probe, passes, fails },
  maxLines,
}: {
  dispute: Dispute;
  maxLines: number;
}): ReactNode {
  const theme = useTheme();
  const outcomeOf = (id: string): string | undefined => {
    if (id === BASE) return probe?.base;
    return (passes.includes(id) && 'pass') || (fails.includes(id) ? 'fail' : undefined);
  };
  const mark = (id: string): Line[number] => {
    if (outcomeOf(id) === 'pass') return span(`✓ ${id}  `, theme.good);
    return outcomeOf(id) === 'fail' ? span(`✗ ${id}  `, theme.bad) : span(`– ${id}  `, theme.dim);
  };
  const columns = groupedOutputs(probe?.outputs ?? {}).map(({ lanes, output }) => ({ title: lanes.map(mark), output }));
  return <Outputs columns={columns} maxLines={maxLines} />;
}

/** Asks whether a test or a probe is right. `maxLines` limits each value and the code. */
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
    span(` this ${dispute.probe ? 'probe' : 'test'} is ${answer}   `, theme.accent),
  ]);
  return (
    <>
      <Paragraph
        line={[span(`${disputeKind(dispute)}${position}: `, theme.warn), span(safeLine(dispute.test), theme.strong)]}
      />
      <Paragraph line={[span(safeLine(describeDispute(dispute)), theme.dim)]} />
      {dispute.probe && <ProbeOutputs dispute={dispute} maxLines={maxLines} />}
      {(dispute.probe ? [] : disputeValues(dispute)).map(([name, value], index, all) => {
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
