import type { Diagnosis } from '../guard/doctor.ts';
import type { AgentReport, Readiness } from '../profiles/agents/readiness.ts';
import type { Config } from '../profiles/config/config.ts';
import { shortenHome } from '../profiles/config/paths.ts';
import { runnableLanes } from '../profiles/specs/choices.ts';

const NAME_WIDTH = 16;
const REGISTER_MCP = `Let an agent start races, through MCP:
  claude mcp add --scope user chimera -- chimera mcp
  codex mcp add chimera -- chimera mcp`;

/** A finding, with any further lines set under its first. */
function row(mark: string, name: string, ...lines: string[]): string {
  const head = `  ${mark} ${name.padEnd(NAME_WIDTH)} `;
  return head + lines.filter(Boolean).join(`\n${' '.repeat(head.length)}`);
}

function finding(
  name: string,
  { available, problem, install_hint: hint }: Readiness,
  found: string,
  ...notes: string[]
): string {
  return available ? row('✓', name, found, ...notes) : row('✗', name, problem ?? '', hint && `→ ${hint}`, ...notes);
}

function notGiven({ available, withheld }: AgentReport): string {
  return available && withheld.length > 0 ? `not given: ${withheld.join(', ')}` : '';
}

export function doctorText(diagnosis: Diagnosis, config: Config): string {
  const { profiles, lanes, providers, git, sandbox, sandbox_note: sandboxNote } = diagnosis;
  const short = (path: string): string => shortenHome(path, config.home);
  const sections = {
    'Agents (logins are not checked)': profiles.map((agent) =>
      finding(agent.spec, agent, `${agent.label}, ${agent.protocol}`, agent.notes, notGiven(agent)),
    ),
    "Providers for Chimera's own loop (none is contacted)": providers.map((provider) => {
      const { name, endpoint, key_variable: key, available, problem, install_hint: hint } = provider;
      if (available || config.providers.has(name))
        return finding(name, provider, `${endpoint}, ${key ? `key ${key}` : 'no key'}`);
      return row(
        '–',
        name,
        [problem?.replace(`${name} needs a key: `, ''), hint.includes('<model>') && hint].filter(Boolean).join('; '),
      );
    }),
    'Named lanes': lanes.map((lane) => finding(lane.name, lane, 'ready')),
    'This machine': [
      finding('git', git, git.version ?? ''),
      sandboxNote ? row('✗', 'sandbox', ...sandboxNote.split(/(?<=\.) /)) : row('✓', 'sandbox', sandbox),
      row('✓', 'config', ...(config.files.length > 0 ? config.files.map(short) : [`none yet (${short(config.file)})`])),
      ...diagnosis.config.warnings.map((warning) => row('!', 'config', ...warning.split('\n  '))),
      row('✓', 'storage', short(config.storageRoot)),
    ],
  };
  const shown = Object.entries(sections).filter(([, rows]) => rows.length > 0);
  return [...shown.map(([title, rows]) => [title, ...rows].join('\n')), REGISTER_MCP, nextStep(config)].join('\n\n');
}

function nextStep(config: Config): string {
  const specs = runnableLanes(config)
    .map(({ spec }) => spec)
    .filter((spec) => !/^ext:.*\//.test(spec));
  const contenders = specs.filter((spec) => spec !== 'ext:claude-acp' || !specs.includes('ext:claude')).slice(0, 2);
  if (contenders.length === 0) return 'Install an agent or export a key to race. This needs neither:\n  chimera demo';
  return `Start a race:\n  chimera race --models '${contenders.join(',').replaceAll("'", "'\\''")}'`;
}
