import { UsageError } from '../../events/errors.ts';
import { alternatives } from '../config/suggest.ts';

export const TOOL_NAMES = [
  'bash',
  'read_file',
  'write_file',
  'edit_file',
  'search',
  'list_files',
  'replace_in_file',
  'git',
  'test',
  'web_fetch',
] as const;
export type ToolName = (typeof TOOL_NAMES)[number];

export interface Preset {
  maxSteps: number;
  tools: readonly ToolName[];
}

export const PRESETS = {
  coding_agent: { maxSteps: 100, tools: TOOL_NAMES },
  codex: { maxSteps: 50, tools: TOOL_NAMES },
  kimi: { maxSteps: 50, tools: TOOL_NAMES },
  swebench: { maxSteps: 30, tools: TOOL_NAMES },
  minimal: { maxSteps: 20, tools: ['bash', 'read_file', 'write_file', 'edit_file'] },
  explore: { maxSteps: 30, tools: ['read_file', 'search', 'list_files'] },
} as const satisfies Record<string, Preset>;
export type PresetName = keyof typeof PRESETS;

export const DEFAULT_PRESET = 'coding_agent' satisfies PresetName;
const DEFAULT_PRESET_ALIAS = 'claude_code';
export const PRESET_NAMES = [...(Object.keys(PRESETS) as PresetName[]), DEFAULT_PRESET_ALIAS] as const;

export const LOOPS = ['plan', 'tdd', 'plan-execute', 'reflexion', 'tot'] as const;
export type LoopName = (typeof LOOPS)[number];

export function parsePreset(text: string): PresetName {
  const name = pick(text, PRESET_NAMES, 'preset');
  return name === DEFAULT_PRESET_ALIAS ? DEFAULT_PRESET : name;
}

export function parseLoop(text: string): LoopName {
  return pick(text, LOOPS, 'loop');
}

function pick<Name extends string>(text: string, known: readonly Name[], kind: string): Name {
  const found = known.find((name) => name === text.trim().toLowerCase());
  if (!found) throw new UsageError(`unknown ${kind} "${text}"`, alternatives(text, known, `${kind}s`));
  return found;
}
