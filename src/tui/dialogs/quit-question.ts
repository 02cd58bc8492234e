import type { App } from '../app.ts';
import { ask } from './ask.ts';

/** Quits, after asking what to do with the races that would end with the screen. */
export async function askToQuit(app: App): Promise<void> {
  const running = (await app.races.running()).filter(({ canDetach }) => canDetach);
  if (running.length === 0) return app.quit();
  const titles = running.map(({ state }) => `"${state.title ?? state.id}"`).join(', ');
  // Stopping comes first, so that Enter alone keeps nothing running.
  const choice = await ask(app, `Detach or stop? Still running: ${titles}`, {
    stop: ['Stop', 'Cancel the lanes, and keep their work.'],
    detach: ['Detach', 'Leave them running. `chimera attach` comes back.'],
  });
  if (choice) app.quit(choice === 'detach' ? 'detach' : 'cancelled');
}
