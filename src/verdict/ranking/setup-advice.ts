import type { SetupFault } from '../evidence.ts';

const FIXES: Record<SetupFault['kind'], string> = {
  setup: 'Correct [race] setup.',
  program: "Install that program or the project's packages, or name another command with --check.",
  package: "Install the project's packages in your folder, or name the command that does in [race] setup.",
  ignored_file:
    'The check runs in a copy without ignored files: build them in [race] setup, or name them in [race] copy.',
  variable: 'Set that variable. If it is a secret, name it in [race] pass_env; if a file sets it, in [race] copy.',
  service: 'Start the service that the tests need.',
};

/** What went wrong and how to mend it. */
export function setupAdvice({ kind, line }: SetupFault): string {
  if (kind === 'setup') return `The set-up command fails. ${FIXES.setup}`;
  return `It says "${line.replace(/\.$/, '')}". ${FIXES[kind]} Then run \`chimera verdict last --recheck\`.`;
}
