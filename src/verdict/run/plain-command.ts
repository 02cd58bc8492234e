// A command of which only the exit status and the output are read: the set-up, a gate, a probe.
import { join, relative } from 'node:path';
import { plainText } from '../../events/plain-text.ts';
import { runCheckCommand } from '../../guard/check-sandbox.ts';
import type { Env } from '../../process/environment.ts';
import { secretMasker } from '../../process/mask.ts';
import { commandEnvironment } from '../../profiles/config/command-environment.ts';
import type { Config } from '../../profiles/config/config.ts';
import { CheckedFiles } from '../runners/checked-files.ts';
import { poetryEnvironment } from '../runners/poetry.ts';
import type { CheckPlace } from './own-environment.ts';

const MAX_KEPT_CHARS = 8000;

export interface PlainCommand {
  command: string;
  timeoutS: number;
  /** On top of the check's environment. */
  env?: Env;
  /** Folders outside the copy that it may read in the sandbox. */
  readable?: readonly string[];
  /** How much of the output to keep. */
  maxChars?: number;
}

export interface PlainRun {
  /** Null when a signal ended it, or it did not start. */
  exitCode: number | null;
  /** The end of stdout and stderr, with secrets masked and without the copy's path. */
  output: string;
  timedOut: boolean;
  sandboxed: boolean;
}

/** The copy's path differs from run to run, and would mislead an agent that reads the failure. */
export function outputCleaner({ root, config }: CheckPlace): (text: string) => string {
  const mask = secretMasker(config.env, config.secretNames);
  return (text) => mask(plainText(text)).replaceAll(`${root}/`, '');
}

export function endOf(output: string, max = MAX_KEPT_CHARS): string {
  return (output.length > max ? `…${output.slice(-max)}` : output).trim();
}

/** What to say after a failure. It may be nothing. */
export function withheldRemark(config: Config): string {
  const { withheld } = commandEnvironment(config, config.race.passEnv);
  return withheld.length > 0
    ? `Withheld from the check: ${withheld.join(', ')}. [race] pass_env lets a name through.`
    : '';
}

/** `scripts` is the command with whatever it may lead to, which tells whether the project uses Poetry. */
export async function runPlain(job: PlainCommand, place: CheckPlace, scripts = job.command): Promise<PlainRun> {
  const { root, workdir, projectRoot } = place;
  const files = new CheckedFiles(root, workdir, place.files);
  const userWorkdir = join(projectRoot, relative(root, workdir));
  const poetry = await poetryEnvironment(place.env, { scripts, files, workdir, userWorkdir });
  const { exitCode, output, timedOut, sandboxed } = await runCheckCommand(`exec 2>&1; ${job.command}`, {
    ...place,
    cwd: workdir,
    env: { ...place.env, ...poetry, ...job.env },
    readable: job.readable,
    timeoutS: job.timeoutS,
  });
  place.signal?.throwIfAborted();
  return { exitCode, output: endOf(outputCleaner(place)(output), job.maxChars), timedOut, sandboxed };
}
