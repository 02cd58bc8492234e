import type { ReactNode } from 'react';
import type { RaceState } from '../../cohort/state/race-state.ts';
import { plainText } from '../../events/plain-text.ts';
import { describeDispute, disputeKind, disputeValues } from '../../report/race/cross-tests.ts';
import type { Dispute as DisputedTest } from '../../verdict/verdict.ts';
import { useAnswer } from '../hooks/use-answer.ts';
import { Code, languageOf } from '../transcript/highlight.tsx';
import { Alert, withCode } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { type Output, Outputs } from './outputs.tsx';

interface DisputeProps {
  race: RaceState;
  dispute: DisputedTest;
  onAnswered?(): void;
}

/** A test or a probe that separates the lanes, with the question that settles it. */
export function Dispute({ race, dispute, onAnswered }: DisputeProps): ReactNode {
  const { id, test, file, code, probe } = dispute;
  const { answer, error } = useAnswer(race, onAnswered);
  const toneOf = (name: string): Output['tone'] => (name === 'expected' ? 'good' : 'bad');
  return (
    <section className="card dispute" aria-label={disputeKind(dispute)}>
      <header>
        <h2 className="spacer">Is this {probe ? 'probe' : 'test'} right?</h2>
        {(['right', 'wrong'] as const).map((given) => (
          <Button
            key={given}
            icon={given === 'right' ? 'check' : 'cross'}
            pressed={dispute.answer === given}
            onClick={() => answer(id, given)}
          >
            It is {given}
          </Button>
        ))}
        {dispute.answer && (
          <Button icon="undo" look="quiet" label="Take back your answer" onClick={() => answer(id, null)} />
        )}
      </header>
      <Alert text={error} />
      <div className="dispute-body">
        <b>{plainText(test)}</b>
        <p className="note">{withCode(describeDispute(dispute))}</p>
        {code && <Code text={code} language={probe ? 'sh' : languageOf(file)} />}
        <Outputs
          outputs={disputeValues(dispute).map(([name, text]) => ({
            name,
            text,
            tone: probe ? undefined : toneOf(name),
          }))}
        />
      </div>
    </section>
  );
}
