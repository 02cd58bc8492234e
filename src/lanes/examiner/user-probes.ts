// What the user does with probes by hand: keep a command as one, and have a lane turn them into tests.
import { quote } from 'shlex';
import { findLane } from '../../cohort/state/find-lane.ts';
import type { RaceState } from '../../cohort/state/race-state.ts';
import { RefusedError, UsageError } from '../../events/errors.ts';
import { oneLine } from '../../events/plain-text.ts';
import { isScript, OUTDATED_FILE, type ProbeSet, probesOf } from '../../verdict/probes/probe.ts';
import { probesWorthKeeping } from '../../verdict/ranking/probes.ts';

const MAX_COMMAND_BYTES = 64 * 1024;
const PROBE_NAME = /^\w[\w.-]{0,79}$/;

/** A probe runs at the top of the project, and the user's command where they started the race. */
export function inStartFolder({ subdir }: RaceState, command: string): string {
  if (!command.trim()) throw new UsageError('there is no command to try');
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES || command.includes('\0')) {
    throw new UsageError('a command cannot hold more than 64 KiB, or a NUL byte');
  }
  return subdir ? `cd ${quote(`./${subdir}`)} || exit 77\n${command}` : command;
}

export function userProbe(race: RaceState, { command, name }: { command: string; name?: string }): ProbeSet {
  const kept = race.probeSets.filter(({ by }) => by === 'user').length;
  const stem = name ?? `try-${kept + 1}`;
  if (!PROBE_NAME.test(stem)) {
    throw new UsageError(`"${stem}" cannot name a probe`, ['use up to 80 letters, digits, dots and dashes']);
  }
  const script = `# ${oneLine(command, 200)}\n# You kept this command.\n${inStartFolder(race, command)}\n`;
  return { by: 'user', files: { [`${stem}.sh`]: script } };
}

/** Who is to turn probes into tests, and what they are sent. */
export function adoptionMessage(race: RaceState, name?: string): { lane: string; message: string } {
  const { evidence, answers, verdict } = race;
  const lane = name === undefined ? verdict?.pick : findLane(race.lanes, name).id;
  if (!lane) throw new RefusedError('there is no winner to ask for tests', ['name a lane']);
  const results = evidence ? probesWorthKeeping(lane, { evidence, answers }) : [];
  if (results.length === 0) throw new RefusedError(`lane ${lane} passes no probe that the base or a rival fails`);

  const sets = new Set(
    probesOf(race.probeSets).flatMap(({ id, set }) => (results.some((r) => r.id === id) ? set : [])),
  );
  const support = [...sets]
    .flatMap(({ files }) => Object.entries(files))
    .filter(([path]) => !isScript(path) && path !== OUTDATED_FILE);
  const message = [
    "Your result passes the shell scripts below. Unless the project tests it already, add a test of what each one checks to the project's own test suite, in the style of its other tests. Do not add the scripts themselves, and change nothing but tests.",
    ...results.map(({ script, outputs }) => `${script.trim()}\nOn your result it prints:\n${outputs[lane]}`),
    ...support.map(([path, text]) => `$PROBES/${path} holds:\n${text}`),
  ];
  return { lane, message: message.join('\n\n') };
}
