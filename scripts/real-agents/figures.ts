// The cost and tokens of a race of real agents, as the terminal's scoreboard and the page show them.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { showCost } from '../../src/events/figure.ts';
import type { LaneReport, Report } from '../../src/lanes/results/report.ts';
import { userEnvironment } from '../../src/process/environment.ts';
import { launchBrowser } from '../../test/kit/browser.ts';
import { Terminal } from '../../test/kit/terminal.ts';
import { CHIMERA } from '../../test/kit/user.ts';

const REPORT_NO_COST = ['ext:codex', 'ext:gemini', 'ext:qwen'];

/** The race had two turns of three replies, each of 1,000 tokens in and 50 out. opencode counts only a turn's last. */
function expectedOf({ label, cost_usd: cost }: LaneReport): string[] {
  assert.equal(cost === null, REPORT_NO_COST.includes(label), `${label} cost ${cost}`);
  const tokens = label === 'ext:opencode' ? ['≥2.0k', '≥100'] : ['6.0k', '300'];
  return [showCost({ value: cost, partial: false }), ...tokens];
}

function expectRows(view: string, rows: string[], { lanes }: Report): void {
  for (const lane of lanes) {
    const words = rows.map((row) => row.split(/\s+/)).find((row) => row.includes(lane.label)) ?? [];
    const row = ` ${words.join(' ')} `;
    assert(row.includes(` ${expectedOf(lane).join(' ')} `), `${view} shows "${row}" for ${lane.label}`);
  }
}

async function scoreboardRows(cwd: string, id: string): Promise<string[]> {
  const screen = new Terminal([process.execPath, CHIMERA, 'attach', id], { cwd, env: userEnvironment(), columns: 160 });
  try {
    await screen.sees('tok in', /glm-5\.2.*\$/);
    return screen.lines();
  } finally {
    await screen.close();
  }
}

async function pageRows(cwd: string, id: string): Promise<string[]> {
  const browser = await launchBrowser();
  const server = execa(process.execPath, [CHIMERA, 'serve', '--port', '0'], { cwd, reject: false });
  try {
    const [address] = await once(createInterface(server.stdout), 'line');
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.goto(address);
    await page.getByRole('main').waitFor();
    await page.goto(`${new URL(address).origin}/#/race/${id}`);
    const rows = page.getByRole('table', { name: 'Scoreboard' }).locator('tbody tr');
    await rows.first().waitFor();
    return await rows.allInnerTexts();
  } finally {
    server.kill();
    await Promise.all([browser.close(), server]);
  }
}

export async function expectFigures(cwd: string, race: Report): Promise<void> {
  expectRows('the terminal', await scoreboardRows(cwd, race.id), race);
  expectRows('the page', await pageRows(cwd, race.id), race);
}
