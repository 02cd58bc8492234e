import { UsageError } from '../../events/errors.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import { useLessMemoryAndCpu } from '../../process/heap.ts';
import type { runTui } from '../../tui/run.ts';
import { EXIT } from '../exit-status.ts';
import { printReport } from '../print.ts';
import { sayStillRunning } from './detached.ts';
import { exitStatusOf } from './outcome.ts';

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

export function assertTerminal(): void {
  if (!hasTerminal()) throw new UsageError('--tui needs a terminal', ['leave it out to race without a screen']);
}

/** Call it before the race is opened, which would double V8's young generation. */
export function prepareForScreen(): void {
  refuseApprovals();
  useLessMemoryAndCpu();
}

/** Someone who expects to be asked before each tool call must not find out afterwards that they never are. */
function refuseApprovals(): void {
  if (!/^(1|true|yes|on)$/i.test(process.env.CHIMERA_TUI_APPROVALS?.trim() ?? '')) return;
  throw new UsageError('CHIMERA_TUI_APPROVALS is not supported: a lane never waits to be approved', [
    'unset it; --write-region and CHIMERA_REACH limit what the own loop may do',
  ]);
}

/** Opens the screen. When it closes, the scoreboard stays in the terminal. Gives the last race that ran a turn. */
export async function runOnScreen(start: Parameters<typeof runTui>[0]): Promise<RaceClient | null> {
  const tui = await import('../../tui/run.ts');
  const { race, stillRunning, interrupted } = await tui.runTui(start);
  const played = race && !race.isBusy && race.state.lanes.some(({ state }) => state.turns > 0) ? race : null;
  if (played) await printReport(played);
  for (const { state } of stillRunning) sayStillRunning(state.id);
  if (interrupted) process.exitCode = EXIT.interrupted;
  else process.exitCode = played ? exitStatusOf(played) : EXIT.ok;
  return played;
}
