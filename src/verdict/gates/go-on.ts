// Rewrites `lint && test` so that the tests run although the lint fails.

const TOKEN = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|&&|\|\||[<>]&|&>|./gs;
const LINTER =
  /lint|\b(biome|prettier|standard|xo|tsc|tsd|flow|ruff|flake8|black|isort|mypy|pyright|vet|(go)?fmt|clippy|rubocop|format|style|type-?check|check-types|types)\b/;
const LAUNCHER = /^(np[mx]|pnpm|yarn|bunx?|uvx?|poetry|python3?|go|cargo|make|(ba)?sh|node|turbo)$/;
/** The tests need what these do, or are among them. */
const NEEDED = /^(cd|pushd|export|source|\.|set|unset|\[+|)$|test|spec|build|compile|generate|install/;

/** The steps of `a && b && c`. There are none in a command with any other list at its top. */
function stepsOf(command: string): string[] {
  const steps = [''];
  let depth = 0;
  for (const [token] of command.trim().matchAll(TOKEN)) {
    if ('({'.includes(token)) depth++;
    if (')}'.includes(token)) depth--;
    if (/^(['"`#]|\|\||[;&\n])$/.test(token) && (depth === 0 || /['"`#]/.test(token))) return [];
    if (token === '&&' && depth === 0) steps.push('');
    else steps[steps.length - 1] += token;
  }
  return steps.map((step) => step.trim());
}

export interface Leniency {
  /** Other steps than linters may fail too, if they are not the last. */
  anyStep: boolean;
  /** The tests run after all of the command, as with a `pretest` script. */
  beforeTests?: boolean;
}

/** The words of a step that say what it runs: `eslint src test` runs no test, and `pytest tests/lint` is no linter. */
function programOf(step: string): string {
  const words = step.split(/\s+/).filter((word) => !/^(-|!$|\w+=|(run|exec)$)/.test(word));
  return words.slice(0, LAUNCHER.test(words[0] ?? '') ? 2 : 1).join(' ');
}

/** `command`, going on past each step that only judges the code. It is the same text if it has no such step. */
export function ignoringLintFailures(command: string, { anyStep, beforeTests = false }: Leniency): string {
  const steps = stepsOf(command);
  const mayFail = steps.map((step, index) => {
    const program = programOf(step);
    const isBeforeTests = beforeTests || index < steps.length - 1;
    return LINTER.test(program) || (anyStep && isBeforeTests && !NEEDED.test(program));
  });
  if (!mayFail.includes(true) || !(beforeTests || mayFail.includes(false))) return command;
  return steps.map((step, index) => (mayFail[index] ? `{ ${step} || true; }` : step)).join(' && ');
}
