import { Fragment, type ReactNode } from 'react';
import { plainText } from '../../events/plain-text.ts';
import { NO_OUTPUT } from '../../report/race/probes.ts';

export interface Output {
  name: string;
  text: string;
  tone?: 'good' | 'bad';
  action?: ReactNode;
}

/** What a test, a probe or a command gave, each beside the name of who gave it. */
export function Outputs({ outputs }: { outputs: Output[] }): ReactNode {
  return (
    <dl className="outputs">
      {outputs.map(({ name, text, tone = '', action }, at) => (
        <Fragment key={at}>
          <dt>{name}</dt>
          <dd>
            <pre className={`output ${tone}`}>{plainText(text).trimEnd() || NO_OUTPUT}</pre>
            {action}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
