// The ways into the bundle. No module runs before one of them asks for it.
import { ROLES, type Theme } from './tui/theme/theme.ts';

interface Entry {
  run(): Promise<unknown>;
  /** Runs the modules that this entry mostly needs. The only effect is that V8 compiles them. */
  warmUp(): Promise<unknown>;
}

function warmUpEngine(): Promise<unknown> {
  return Promise.all([
    import('./lanes/race/reach-owner.ts'),
    import('./drivers/external/driver.ts'),
    import('./verdict/referee.ts'),
    import('execa'),
  ]);
}

async function warmUpCommands(): Promise<void> {
  const [{ createRenderers }] = await Promise.all([
    import('./tui/components/render.tsx'),
    import('./tui/run.ts'),
    import('./cli/program.ts'),
    import('./cli/commands/race.ts'),
    import('./cli/commands/attach.ts'),
    warmUpEngine(),
  ]);
  const theme = Object.fromEntries(ROLES.map((role) => [role, '1'])) as Theme;
  createRenderers(() => theme).PaneGrid({ width: 20, height: 5, rows: [[{ id: 'A', name: [], focus: null }]] });
}

export const entries: Record<string, Entry> = {
  cli: { run: () => import('./cli/main.ts'), warmUp: warmUpCommands },
  race: { run: () => import('./lanes/race/process/main.ts'), warmUp: warmUpEngine },
  index: { run: () => import('./index.ts'), warmUp: warmUpEngine },
};
