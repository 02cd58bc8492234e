// The half of main.ts that runs in the box.
import assert from 'node:assert/strict';
import { describeError } from '../../src/events/errors.ts';
import { showSeconds } from '../../src/events/figure.ts';
import { startModel } from '../../test/kit/model-server.ts';
import { asInProject } from './as-in-project.ts';
import { assertInBox } from './box.ts';
import { conversations } from './conversations.ts';
import { examiners } from './examiner.ts';
import { guide } from './guide.ts';
import { MCP_SCRIPTS, throughMcp } from './mcp.ts';
import { sevenLanes } from './race.ts';
import { expectNothingLeft, SCRIPTS, type Scenario } from './scenario.ts';
import { pointAgentsAt } from './settings.ts';
import { told } from './told.ts';
import { inPlaceTurns } from './undo.ts';

assertInBox();

const all: Scenario[] = [
  sevenLanes,
  ...inPlaceTurns,
  ...conversations,
  ...asInProject,
  ...told,
  ...examiners,
  throughMcp,
  guide,
];
const asked = process.argv.slice(2);
const chosen = all.filter(({ name }) => asked.length === 0 || asked.some((word) => name.includes(word)));
assert(chosen.length > 0, `no such scenario; there are: ${all.map(({ name }) => name).join(', ')}`);

const model = await startModel({ ...SCRIPTS, ...MCP_SCRIPTS });
for (const { name, run } of chosen) {
  try {
    pointAgentsAt(model);
    const startedAt = Date.now();
    await run(model);
    await expectNothingLeft();
    console.log(`ok    ${name} (${showSeconds((Date.now() - startedAt) / 1000)})`);
  } catch (error) {
    console.log(`FAIL  ${name}\n${describeError(error)}`);
    process.exitCode = 1;
  }
}
await model.close();
