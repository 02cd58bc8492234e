import { Fragment, type ReactNode } from 'react';
import { type RaceState, resultsOf } from '../../cohort/state/race-state.ts';
import { plainText, showControls } from '../../events/plain-text.ts';
import { describeDispute, disputeKind, disputeValues } from '../../report/race/cross-tests.ts';
import type { Answer, Dispute as DisputedTest } from '../../verdict/verdict.ts';
import { send } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { highlightLines, languageOf } from '../transcript/highlight.tsx';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';

interface DisputeProps {
  race: RaceState;
  dispute: DisputedTest;
  onAnswered?(): void;
}

/** A test that separates the lanes, with the question that settles it. */
export function Dispute({ race, dispute, onAnswered }: DisputeProps): ReactNode {
  const { id, test, file, code, answer } = dispute;
  const { run, error } = useAction();
  const answerWith = (given: Answer | null): void =>
    run(() => send(race, { type: 'answer', dispute: id, answer: given, results: resultsOf(race) }).then(onAnswered));
  return (
    <section className="card dispute" aria-label={disputeKind(dispute)}>
      <header>
        <h2 className="spacer">Is this test right?</h2>
        {(['right', 'wrong'] as const).map((given) => (
          <Button
            key={given}
            icon={given === 'right' ? 'check' : 'cross'}
            pressed={answer === given}
            onClick={() => answerWith(given)}
          >
            It is {given}
          </Button>
        ))}
        {answer && <Button icon="undo" look="quiet" label="Take back your answer" onClick={() => answerWith(null)} />}
      </header>
      <Alert text={error} />
      <div className="dispute-body">
        <b>{plainText(test)}</b>
        <p className="note">{plainText(describeDispute(dispute))}</p>
        {code && (
          <pre className="output">
            {highlightLines(showControls(code.replaceAll('\r\n', '\n')), languageOf(file)).map((line) => [line, '\n'])}
          </pre>
        )}
        <Values dispute={dispute} />
      </div>
    </section>
  );
}

function Values({ dispute }: { dispute: DisputedTest }): ReactNode {
  return (
    <dl>
      {disputeValues(dispute).map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd className={`output ${name === 'expected' ? 'good' : 'bad'}`}>{plainText(value)}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
