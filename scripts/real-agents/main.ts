// npm run real-agents -- BIN [SCENARIO…]
//
// Runs the real agents in the folder BIN through Chimera, inside the box of box.ts. Only the model's words are scripted.
import { join } from 'node:path';
import { describeError, UsageError } from '../../src/events/errors.ts';
import { BUILT_IN_AGENTS } from '../../src/profiles/agents/built-in-agents.ts';
import { required, runInBox } from './box.ts';

const [bin, ...scenarios] = process.argv.slice(2);
try {
  if (!bin) throw new UsageError('no folder of agents was given', ['usage: npm run real-agents -- BIN [SCENARIO…]']);
  for (const { command } of Object.values(BUILT_IN_AGENTS)) required(command[0] ?? '', bin);
  process.exitCode = runInBox(bin, join(import.meta.dirname, 'inside.ts'), scenarios);
} catch (error) {
  console.error(`error: ${describeError(error)}`);
  process.exitCode = 2;
}
