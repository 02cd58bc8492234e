import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { UsageError } from '../../events/errors.ts';
import { wholeNumber } from '../option-values.ts';
import { print, say } from '../print.ts';
import { interruptible } from '../signals.ts';

const DEFAULT_PORT = 8765;

export const command = new Command('serve')
  .alias('app')
  .description('serve the HTTP API and the Code screen on this machine')
  .option('--port <n>', 'the port on 127.0.0.1; 0 picks a free one', parsePort, DEFAULT_PORT)
  .addHelpText('after', '\nThe token is $CHIMERA_SERVER_TOKEN, or a new one that is printed in the address.')
  .action(serve);

function parsePort(text: string): number {
  const port = wholeNumber(text);
  if (port < 0 || port > 65_535) throw new InvalidArgumentError('It must be from 0 to 65535.');
  return port;
}

async function serve({ port }: { port: number }): Promise<void> {
  const [{ loadConfig }, { startServer }] = await Promise.all([
    import('../../profiles/config/config.ts'),
    import('../../server/server.ts'),
  ]);
  const config = loadConfig();
  const chosen = (process.env.CHIMERA_SERVER_TOKEN ?? config.savedEnv.CHIMERA_SERVER_TOKEN)?.trim();
  if (chosen && /[^ -~]/.test(chosen)) {
    throw new UsageError('CHIMERA_SERVER_TOKEN cannot be sent in a header', ['use only printable ASCII characters']);
  }
  const token = chosen || randomBytes(24).toString('hex');
  // The build puts the page beside the bundle.
  const pageFolder = join(import.meta.dirname, 'web');

  await interruptible(async (signal) => {
    const server = await startServer({ port, token, config, startFolder: process.cwd(), pageFolder });
    // A browser sends the fragment to nobody, so the token appears in no request line.
    print(chosen ? server.url : `${server.url}/#token=${token}`);
    config.warnings.forEach(say);
    say(`Chimera is serving ${process.cwd()}. Open the address above; Ctrl+C stops it.`);
    if (!signal.aborted) await once(signal, 'abort');
    await server.close();
  });
}
