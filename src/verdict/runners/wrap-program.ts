import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { quote } from 'shlex';
import { findProgram } from '../../process/find-program.ts';
import { type Launch, withEnv } from './runner.ts';

/**
 * Puts a script ahead of an installed program on the PATH, which runs the shell line `prepare` and then the program.
 * This reaches a program whose caller replaces a variable, as in `NODE_OPTIONS=… jest`.
 */
export function wrapProgram(launch: Launch, reportsDir: string, name: string, prepare: string): Launch {
  if (!findProgram(name, launch.env)) return launch;
  const dir = join(reportsDir, `wrap-${name}`);
  const entry = quote(dir + delimiter);
  const script = `#!/bin/sh
rest=\${PATH%%${entry}*}\${PATH#*${entry}}
# A version manager may look the program up again, and would come back here for ever.
if [ "$CHIMERA_WRAPPED" = $$ ]; then PATH=$rest; fi
export CHIMERA_WRAPPED=$$
program=$(PATH=$rest; command -v ${name})
${prepare}
exec "$program" "$@"
`;
  mkdirSync(dir);
  writeFileSync(join(dir, name), script, { mode: 0o755 });
  return withEnv(launch, { PATH: dir + delimiter + launch.env.PATH });
}
