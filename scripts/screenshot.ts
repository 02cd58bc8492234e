// npx tsx scripts/screenshot.ts: runs `chimera demo` in a terminal emulator and saves docs/race.png. Needs Chromium.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '#root';
import { Terminal } from '../test/kit/terminal.ts';
import { CHIMERA, newUser } from '../test/kit/user.ts';
import { savePicture, screenHtml } from './screenshot/picture.ts';

const user = newUser({ env: { COLORTERM: 'truecolor' } });
const demo = new Terminal([process.execPath, CHIMERA, 'demo'], {
  cwd: user.home,
  env: user.env,
  columns: 132,
  rows: 32,
});
try {
  await demo.sees('3/3 done');
  await demo.sees('Tie');
  await demo.sees('Winner', 'to review');
  const race = screenHtml(demo, 'dark');
  demo.press('ctrl+r');
  await demo.sees('modified');
  demo.press('v');
  await demo.sees('this probe is right');
  await savePicture([race, screenHtml(demo, 'dark')], join(packageRoot, 'docs', 'race.png'));
} finally {
  await demo.close();
  for (const folder of [user.home, user.bin]) rmSync(folder, { recursive: true });
}
