import type { ReactNode } from 'react';
import type { RaceState } from '../../cohort/state/race-state.ts';
import { plainText } from '../../events/plain-text.ts';
import { describeProbe, groupedOutputs, WHICH_BEHAVIOUR } from '../../report/race/probes.ts';
import type { ProbeResult } from '../../verdict/evidence.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { probesWorthKeeping } from '../../verdict/ranking/probes.ts';
import { BASE, type Choice } from '../../verdict/verdict.ts';
import { send } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { useAnswer } from '../hooks/use-answer.ts';
import { Code } from '../transcript/highlight.tsx';
import { Alert, withCode } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Fold } from '../ui/fold.tsx';
import { RaceAlert } from './budget.tsx';
import { Outputs } from './outputs.tsx';

/** The leading lanes differ in a way that the task leaves open. */
export function BehaviourChoice({ race, choice }: { race: RaceState; choice: Choice }): ReactNode {
  const { answer, error } = useAnswer(race);
  const options = choice.options.map(({ id, lanes, output }) => ({
    name: lanes.join(', '),
    text: output,
    action: <Button onClick={() => answer(id, 'right')}>Choose {lanes.join(', ')}</Button>,
  }));
  return (
    <section className="card dispute" aria-label="Choice">
      <header>
        <h2 className="spacer">{WHICH_BEHAVIOUR}</h2>
        <Button look="quiet" onClick={() => answer(choice.id, 'wrong')}>
          It does not matter
        </Button>
      </header>
      <Alert text={error} />
      <div className="dispute-body">
        <p>{withCode(choice.claim)}</p>
        <Code text={choice.script} language="sh" />
        <Outputs outputs={[{ name: BASE, text: choice.base }, ...options]} />
      </div>
    </section>
  );
}

/** Every probe that has run, also those that separate no lanes. */
export function Probes({ race }: { race: RaceState }): ReactNode {
  const adopting = useAction();
  const { verdict, evidence, answers } = race;
  if (!evidence || !verdict?.probes.length) return null;
  const { probes, pick } = verdict;
  return (
    <section className="card" aria-label="All probes">
      <header>
        <h2 className="spacer">{counted(probes.length, 'probe')}</h2>
        {pick && probesWorthKeeping(pick, { evidence, answers }).length > 0 && (
          <Button look="quiet" onClick={() => adopting.run(() => send(race, { type: 'adopt_probes', lane: pick }))}>
            Have {pick} add them as tests
          </Button>
        )}
      </header>
      <RaceAlert race={race} failure={adopting} />
      {probes.map((probe) => (
        <Probe key={probe.id} race={race} probe={probe} />
      ))}
    </section>
  );
}

function Probe({ race, probe }: { race: RaceState; probe: ProbeResult }): ReactNode {
  const { name, by, script, passes, fails, flaky, outputs, behaviours } = probe;
  const { answer, error } = useAnswer(race);
  const answered = [probe, ...behaviours].find(({ id }) => race.answers[id]);
  const summary = (
    <>
      <code className="spacer">{plainText(name)}</code>
      {answered && <span className="badge muted">answered</span>}
      {flaky && <span className="badge warn">flaky</span>}
      {passes.length > 0 && <span className="badge good">passes on {passes.join(', ')}</span>}
      {fails.length > 0 && <span className="badge bad">fails on {fails.join(', ')}</span>}
    </>
  );
  return (
    <Fold className="file" summary={summary}>
      <div className="dispute-body">
        <p className="note">{withCode(describeProbe(probe, by))}</p>
        <Code text={script} language="sh" />
        <Outputs
          outputs={groupedOutputs(outputs).map(({ lanes, output }) => ({ name: lanes.join(', '), text: output }))}
        />
        <Alert text={error} />
        <div className="actions">
          <Button
            icon={answered ? 'undo' : 'cross'}
            onClick={() => answer((answered ?? probe).id, answered ? null : 'wrong')}
          >
            {answered ? 'Take back your answer' : 'Do not count it'}
          </Button>
        </div>
      </div>
    </Fold>
  );
}
