import { basename } from 'node:path';
import { decidingDispute, type RaceState, waitingLanes } from '../../../cohort/state/race-state.ts';
import { oneLine } from '../../../events/plain-text.ts';
import type { Env } from '../../../process/environment.ts';
import { findProgram } from '../../../process/find-program.ts';

const TIMEOUT_MS = 3000;
const MAX_CHARS = 200;
/** The texts are arguments, so that nothing in them is read as AppleScript. */
const APPLESCRIPT = 'on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run';

/** Gives a test that holds once for each round or task: when a lane asks something, or else when the race goes idle. */
export function newsWatcher(first: RaceState): (race: RaceState) => boolean {
  let [begun, isTold] = [first, true];
  return (race) => {
    if (race.roundStart !== begun.roundStart || race.tasks !== begun.tasks) [begun, isTold] = [race, false];
    if (isTold) return false;
    isTold = race.phase === 'idle' || waitingLanes(race).some(({ state }) => state.endedAt > begun.updatedAt);
    return isTold;
  };
}

function outcomeOf(race: RaceState): string {
  const [asking] = waitingLanes(race);
  if (asking) return `lane ${asking.id} has a question`;
  if (decidingDispute(race)) return 'a disputed test needs your answer';
  const { verdict = 'unverified', winner = null } = race.verdict ?? {};
  return { winner: `winner ${winner}`, tie: 'a tie', none_passed: 'no lane passed', unverified: 'finished' }[verdict];
}

/** Tells the user that a race which nobody is watching has ended or needs them. With no desktop, it does nothing. */
export async function notifyDesktop(race: RaceState, env: Env): Promise<void> {
  const title = oneLine(`Chimera: ${outcomeOf(race)} in ${basename(race.source)}`, MAX_CHARS);
  const body = `Race ${race.id}: ${oneLine(race.title ?? '', MAX_CHARS)}`;
  const markup = body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('\\', '\\\\');
  const [program, args] = findProgram('notify-send', env)
    ? ['notify-send', ['--app-name=Chimera', title, markup]]
    : ['osascript', ['-e', APPLESCRIPT, title, body]];
  const { execa } = await import('execa');
  await execa(program, args, { env, extendEnv: false, stdio: 'ignore', timeout: TIMEOUT_MS, reject: false });
}
