import { type ReactNode, useState } from 'react';
import { Declined, request } from '../api/client.ts';
import { signIn, tokenIn } from '../api/token.ts';
import { useAction } from '../hooks/use-action.ts';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { Welcome } from './welcome.tsx';

const REFUSED =
  'The token of this page is not the server’s. Chimera makes a new one each time that it starts. Your conversations, races and drafts are kept.';
const WRONG = 'That is not this server’s token. Paste the whole address that it printed last.';

export function SignIn({ wasRefused }: { wasRefused: boolean }): ReactNode {
  const [text, setText] = useState('');
  const trying = useAction();
  const submit = async (): Promise<void> => {
    const headers = { Authorization: `Bearer ${tokenIn(text).replace(/[^ -~]/g, '?')}` };
    await request('get /api/code/setup', {}, { headers }).catch((error) => {
      throw error instanceof Declined && error.status === 401 ? new Error(WRONG) : error;
    });
    signIn(text);
  };
  return (
    <Form className="sign-in" onSubmit={() => trying.run(submit)}>
      <Welcome title="Connect to Chimera">
        Paste the address that <code>chimera serve</code> printed, or your <code>CHIMERA_SERVER_TOKEN</code>.
      </Welcome>
      <Field label="Address or token" type="password" required autoFocus value={text} onChange={setText} />
      <Alert tone={trying.error ? 'bad' : 'warn'} text={trying.error ?? (wasRefused ? REFUSED : null)} />
      <Button look="primary">Connect</Button>
    </Form>
  );
}
