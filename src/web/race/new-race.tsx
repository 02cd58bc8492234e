import type { ReactNode } from 'react';
import { EFFORTS } from '../../events/effort.ts';
import { call } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { type Message, useDraft } from '../hooks/use-draft.ts';
import { useResource } from '../hooks/use-resource.ts';
import { goTo } from '../hooks/use-screen-address.ts';
import { useStored } from '../hooks/use-stored.ts';
import { TitleBar } from '../shell/title-bar.tsx';
import { Welcome } from '../shell/welcome.tsx';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { Prompt } from '../ui/prompt.tsx';
import { Tick } from '../ui/tick.tsx';
import { readBudget } from './budget.tsx';

const NO_FIELDS = { workspace: '', check: '', budget: '', effort: '' };

export function NewRace(): ReactNode {
  const { data: setup, error } = useResource('get /api/code/setup', {});
  const draft = useDraft('race');
  const [typed, setModels] = useStored<string | null>('models', null);
  const [fields, setFields] = useStored('draft:race:fields', NO_FIELDS);
  const { workspace, check, budget, effort } = fields;
  const set = (name: keyof typeof fields) => (value: string) => setFields({ ...fields, [name]: value });
  const [stopWhenProven, setStopWhenProven] = useStored('draft:race:stop-when-proven', false);
  const starting = useAction();
  const models = typed ?? setup?.models ?? '';
  const chosen = models.split(',').flatMap((spec) => spec.trim() || []);
  const choose = (spec: string, wanted: boolean): void =>
    setModels((wanted ? [...chosen, spec] : chosen.filter((other) => other !== spec)).join(', '));

  const start = async ({ text: task, attachments }: Message): Promise<void> => {
    if (chosen.length === 0) throw new Error('Choose at least one lane.');
    readBudget(budget);
    const optional = {
      workspace: workspace.trim() || null,
      check: check.trim() || null,
      budget: budget.trim() || null,
      effort: EFFORTS.find((level) => level === effort),
      stop_when_proven: stopWhenProven,
    };
    const { id } = await call('post /api/races', { body: { task, attachments, models, ...optional } });
    setFields(null);
    setStopWhenProven(null);
    draft.moveTo(id);
    goTo({ screen: 'race', id });
  };

  return (
    <>
      <TitleBar title="New race" />
      <div className="start">
        <Welcome title="Race agents on one task">
          Each lane works in its own copy. Chimera tests the results against each other, and nothing reaches your files
          until you land it.
        </Welcome>
        <Form className="composer" onSubmit={() => starting.run(() => draft.send(start))}>
          <Alert text={starting.error ?? error} />
          <div className="choices">
            {setup?.lanes.map(({ spec, description }) => (
              <Tick key={spec} hint={description} checked={chosen.includes(spec)} onChange={(on) => choose(spec, on)}>
                {spec}
              </Tick>
            ))}
          </div>
          <Prompt label="Task" placeholder="Describe the task that every lane gets" draft={draft}>
            <span className="prompt-hint">Every lane spends real money.</span>
            <Button icon="race" look="primary" pending={starting.pending} disabled={!draft.text.trim()}>
              Start race
            </Button>
          </Prompt>
          <Field label="Lanes" required placeholder="ext:claude, glm-5.2" value={models} onChange={setModels} />
          <div className="fields">
            <Field label="Folder" placeholder={setup?.workspace} value={workspace} onChange={set('workspace')} />
            <Field label="Check" placeholder="The project’s own tests" value={check} onChange={set('check')} />
            <Field label="Budget for the race" placeholder="$2/600s" value={budget} onChange={set('budget')} />
            <label className="field">
              <span>Effort</span>
              <select value={effort} onChange={({ target }) => set('effort')(target.value)}>
                <option value="">Each lane’s default</option>
                {EFFORTS.map((level) => (
                  <option key={level}>{level}</option>
                ))}
              </select>
            </label>
          </div>
          <div className="choices">
            <Tick
              hint="Cancels the other lanes once one passes the tests that fail now"
              checked={stopWhenProven}
              onChange={setStopWhenProven}
            >
              Stop when a lane is proven
            </Tick>
          </div>
        </Form>
      </div>
    </>
  );
}
