import { utimes } from 'node:fs/promises';

const HEARTBEAT_MS = 1000;

/**
 * Keeps the mtime of `file` at the last moment when this process was alive. That moment divides an interrupted turn's
 * writes from the user's later ones. A shell that sees its pipe close marks a kill exactly; the heartbeat covers a power cut.
 */
export async function markWhileAlive(file: string): Promise<() => Promise<void>> {
  const { execa } = await import('execa');
  const heartbeat = setInterval(() => utimes(file, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS).unref();
  const shell = execa('/bin/sh', ['-c', 'read -r line || touch -c "$0"', file], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    reject: false,
  });
  return async () => {
    clearInterval(heartbeat);
    shell.kill();
    await shell;
  };
}
