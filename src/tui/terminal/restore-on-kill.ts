import { execa } from 'execa';

/** Each line replaces what to write; the pipe closes when Chimera ends, however it ends. */
const SCRIPT = 'trap "" INT TSTP TTOU; while IFS= read -r line; do last=$line; done; printf %s "$last"';

/**
 * No handler runs on SIGKILL, so a small shell waits to restore the terminal. The returned function sets the escape
 * sequence that it will write.
 */
export function restoreOnKill(): (sequence: string) => void {
  const shell = execa('/bin/sh', ['-c', SCRIPT], {
    stdio: ['pipe', 'inherit', 'ignore'],
    cwd: '/',
    extendEnv: false,
    // It has to outlive Chimera.
    cleanup: false,
    // If it cannot start, the terminal is still restored on every other way out.
    reject: false,
  });
  shell.unref();
  shell.stdin.on('error', () => {});
  return (sequence) => void shell.stdin.write(`${sequence}\n`);
}
