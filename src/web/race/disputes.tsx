import type { ReactNode } from 'react';
import { plainText } from '../../events/plain-text.ts';
import { describeDispute, disputeKind } from '../../report/race/cross-tests.ts';
import type { RaceReply } from '../../server/races/replies.ts';
import type { Verdict } from '../../verdict/verdict.ts';
import { call } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { refresh } from '../hooks/use-resource.ts';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';

/** The tests that separate the lanes, each with the question that settles it. */
export function Disputes({ race }: { race: RaceReply }): ReactNode {
  return race.evidence?.disputes.map((dispute) => <Dispute key={dispute.id} race={race.id} dispute={dispute} />);
}

function Dispute({ race, dispute }: { race: string; dispute: Verdict['disputes'][number] }): ReactNode {
  const { id, test, code, expected, actual, message, answer } = dispute;
  const answering = useAction();
  const answerWith = async (given: 'right' | 'wrong'): Promise<void> => {
    await call('POST', `races/${race}/disputes/${id}`, { answer: given });
    refresh(`races/${race}`);
  };
  return (
    <section className="card dispute" aria-label={disputeKind(dispute)}>
      <header>
        <h2 className="spacer">Is this test right?</h2>
        {(['right', 'wrong'] as const).map((given) => (
          <Button
            key={given}
            icon={given === 'right' ? 'check' : 'cross'}
            pressed={answer === given}
            onClick={() => answering.run(() => answerWith(given))}
          >
            It is {given}
          </Button>
        ))}
      </header>
      <Alert text={answering.error} />
      <div className="dispute-body">
        <b>{plainText(test)}</b>
        <p className="note">{plainText(describeDispute(dispute))}</p>
        {code && <pre className="output">{plainText(code)}</pre>}
        {expected === null && actual === null ? (
          message && <pre className="output">{plainText(message)}</pre>
        ) : (
          <dl>
            <dt>Expected</dt>
            <dd className="output good">{plainText(expected ?? '')}</dd>
            <dt>Actual</dt>
            <dd className="output bad">{plainText(actual ?? '')}</dd>
          </dl>
        )}
      </div>
    </section>
  );
}
