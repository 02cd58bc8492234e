import type { DisplayOptions } from '../../src/tui/scroll/document.ts';
import { ROLES, type Theme } from '../../src/tui/theme/theme.ts';

/** Each role's style is its own name, so that a test can ask which role some text has. */
export const NAMED = Object.fromEntries(ROLES.map((role) => [role, role])) as Theme;
const BARE = Object.fromEntries(ROLES.map((role) => [role, ''])) as Theme;

export const LOOK: DisplayOptions = { theme: BARE, reasoning: false, toolLines: 0, plain: false };
