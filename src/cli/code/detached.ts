import type { RaceClient } from '../../lanes/race/client.ts';
import type { RaceCommand } from '../../lanes/race/command.ts';
import { textTable } from '../../report/table.ts';
import { jsonText, print, say } from '../print.ts';
import { type OutputFlags, sayLaunchNotices } from './headless.ts';

/** Starts a round in a process of its own, and returns once that has the task. */
export async function runDetached(race: RaceClient, command: RaceCommand, { json }: OutputFlags): Promise<void> {
  sayLaunchNotices(race);
  await race.useOwnProcess('detached').send(command);
  const { id, warnings } = race.state;
  for (const warning of warnings) say(`warning: ${warning}`);
  print(json ? jsonText({ id }) : id);
  if (!json) sayStillRunning(id);
}

export function sayStillRunning(id: string): void {
  say(`Race ${id} goes on in the background.`);
  say(
    textTable([
      [`  chimera attach ${id}`, 'watch it'],
      [`  chimera wait ${id}`, 'wait for its report'],
      [`  chimera stop ${id}`, 'cancel it and keep its work'],
    ]),
  );
}
