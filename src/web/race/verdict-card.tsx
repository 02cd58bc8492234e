import { type ReactNode, useState } from 'react';
import { canRetry, landedLanes, type RaceState } from '../../cohort/state/race-state.ts';
import { plainText } from '../../events/plain-text.ts';
import { isUnprovenWin, winQualifier } from '../../verdict/ranking/outcome.ts';
import type { Basis } from '../../verdict/verdict.ts';
import { send } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { withCode } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { inPageWords } from '../ui/wording.ts';
import { RaceAlert } from './budget.tsx';
import { CheckOutput } from './check-output.tsx';
import { ExamineButton } from './examine.tsx';
import { Land, type Unticked } from './land.tsx';

const HEADLINES = { tie: 'A tie', none_passed: 'No lane passed', unverified: 'Not verified' };

const BASES: Record<Basis, string> = {
  answer: 'Rests on your answer',
  hidden_tests: 'Rests on the hidden tests',
  tests: 'Rests on the tests',
  probes: 'Rests on the examiner’s probes',
  default: 'Nothing shows that the task is done',
};

export function VerdictCard({ race, unticked }: { race: RaceState; unticked: Unticked }): ReactNode {
  const { verdict, opinion, scripted } = race;
  const outcome = verdict?.verdict ?? 'unverified';
  const winner = race.lanes.find(({ id }) => id === verdict?.pick);
  const landed = race.lanes.filter((lane) => lane !== winner && landedLanes(race.landings).includes(lane.id));
  return (
    <section className={`card verdict ${isUnprovenWin(verdict) ? 'unproven' : outcome}`} aria-label="Verdict">
      <div className="verdict-words">
        <div className="actions">
          <h2>{outcome === 'winner' ? `${winner?.label} wins${winQualifier(verdict)}` : HEADLINES[outcome]}</h2>
          {verdict && ['winner', 'tie'].includes(outcome) && (
            <span className="badge muted">{BASES[verdict.basis]}</span>
          )}
        </div>
        <p className="muted">
          {withCode(inPageWords(verdict?.summary ?? 'The lanes’ present files have not been checked.'))}
        </p>
        <CheckOutput title="The check’s output" output={verdict?.setupFault?.output ?? ''} />
        {verdict?.open && <p className="note">The tests leave this open. An examiner may settle it.</p>}
        {scripted && <p className="note">The models’ words in this race came from a script.</p>}
        {opinion && (
          <p className="note">
            An opinion from {opinion.model}, not evidence: {plainText(opinion.reasoning)}
          </p>
        )}
      </div>
      <AnotherRound race={race} />
      <ExamineButton race={race} />
      {[...landed, ...(winner ? [winner] : [])].map((lane) => (
        <Land key={lane.id} race={race} lane={lane} unticked={unticked} />
      ))}
    </section>
  );
}

function AnotherRound({ race }: { race: RaceState }): ReactNode {
  const [check, setCheck] = useState('');
  const action = useAction();
  const recheck = (): Promise<unknown> =>
    send(race, { type: 'recheck', settings: { check: check.trim() || undefined } });
  return (
    <>
      <Form className="actions" onSubmit={() => action.run(recheck)}>
        {race.verdict?.verdict === 'unverified' && (
          <Field label="Test command" placeholder="npm test" value={check} onChange={setCheck} />
        )}
        <Button look="quiet">Check again</Button>
        {race.lanes.some((lane) => canRetry(race, lane)) && (
          <Button look="quiet" onClick={() => action.run(() => send(race, { type: 'retry' }))}>
            Retry the failing lanes
          </Button>
        )}
      </Form>
      <RaceAlert race={race} failure={action} />
    </>
  );
}
