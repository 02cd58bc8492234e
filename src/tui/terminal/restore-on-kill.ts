import { spawn } from 'node:child_process';

/** Each line replaces what to write; the pipe closes when Chimera ends, however it ends. */
const SCRIPT = 'trap "" INT TSTP TTOU; while IFS= read -r line; do last=$line; done; printf %s "$last"';

/**
 * No handler runs on SIGKILL, so a small shell waits to restore the terminal. The returned function sets the escape
 * sequence that it will write.
 */
export function restoreOnKill(): (sequence: string) => void {
  const shell = spawn('/bin/sh', ['-c', SCRIPT], { stdio: ['pipe', 'inherit', 'ignore'], cwd: '/', env: {} });
  // If the shell cannot start, the terminal is still restored on every other way out.
  shell.on('error', () => {}).unref();
  shell.stdin.on('error', () => {});
  return (sequence) => void shell.stdin.write(`${sequence}\n`);
}
