// The ways into the bundle. No module runs before one of them asks for it.
import { ROLES, type Theme } from './tui/theme/theme.ts';

export const entries = {
  cli: () => import('./cli/main.ts'),
  race: () => import('./lanes/race/process/main.ts'),
  index: () => import('./index.ts'),
};

/** Runs the modules that most commands need, and Ink once. The only effect is that V8 compiles them. */
export async function warmUp(): Promise<void> {
  const [{ createRenderers }] = await Promise.all([
    import('./tui/components/render.tsx'),
    import('./tui/run.ts'),
    import('./cli/program.ts'),
    import('./cli/commands/race.ts'),
    import('./cli/commands/attach.ts'),
    import('./drivers/external/driver.ts'),
    import('./drivers/native/driver.ts'),
    import('./verdict/referee.ts'),
    import('execa'),
  ]);
  const theme = Object.fromEntries(ROLES.map((role) => [role, '1'])) as Theme;
  createRenderers(() => theme).PaneGrid({ width: 20, height: 5, rows: [[{ id: 'A', name: [], focus: null }]] });
}
