import { describeError } from '../events/errors.ts';
import { findProgram } from '../process/find-program.ts';
import { runCommand } from '../process/run-command.ts';
import {
  type AgentReport,
  agentReports,
  laneReports,
  type ProviderReport,
  providerReports,
  type Readiness,
} from '../profiles/agents/readiness.ts';
import type { Config } from '../profiles/config/config.ts';
import { defaultModelName } from '../profiles/models/model-name.ts';
import { type Tiers, tiers } from '../profiles/models/roles.ts';
import { permittedTools } from './posture.ts';
import { probeSandbox } from './sandbox/probe.ts';
import type { SandboxKind } from './sandbox.ts';

/** The JSON of `doctor --json` and of `GET /api/doctor`. It names variables and never holds their values. */
export interface Diagnosis {
  has_any_key: boolean;
  configured_providers: string[];
  default_model: string;
  tiers: Tiers;
  memory_backend: string;
  /** Whether replies are served from a cache of Chimera's own. They never are. */
  cache: false;
  sandbox: SandboxKind;
  /** Why there is no sandbox, what follows from that, and the way out. */
  sandbox_note: string | null;
  editor: string | null;
  /** The budgets of the config. */
  spend: { lane: Config['laneBudget']; cohort: Config['cohortBudget'] };
  /** The agents by their keys in the HTTP API, where `claude` is the ACP adapter. */
  external_agents: AgentReport[];
  /** Every profile as `--models` spells it. */
  profiles: AgentReport[];
  lanes: (Readiness & { name: string })[];
  providers: ProviderReport[];
  git: Readiness & { version: string | null };
  config: { file: string; files: string[]; storage_root: string; warnings: string[] };
}

/** What this machine can run. It starts no agent and sends nothing to any provider. */
export async function diagnose(config: Config): Promise<Diagnosis> {
  const [git, probe] = await Promise.all([gitReport(config), probeSandbox(config.env)]);
  const profiles = agentReports(config);
  const providers = providerReports(config);
  const configured = providers.filter(({ available }) => available);
  return {
    has_any_key: configured.some(({ key_variable }) => key_variable !== null),
    configured_providers: configured.map(({ name }) => name),
    default_model: defaultModelName(config),
    tiers: tiers(config),
    memory_backend: 'json',
    cache: false,
    sandbox: probe.backend?.kind ?? 'none',
    sandbox_note: probe.backend
      ? null
      : `${probe.cause}. The own loop's shell is unconfined, so a turn with --write-region gets no command tools. To mend it, ${probe.fix}`,
    editor: config.env.VISUAL || config.env.EDITOR || null,
    spend: { lane: config.laneBudget, cohort: config.cohortBudget },
    external_agents: profiles
      .filter(({ profile }) => profile !== 'claude')
      .map((agent) => ({ ...agent, key: agent.profile === 'claude-acp' ? 'claude' : agent.profile })),
    profiles,
    lanes: laneReports(config),
    providers,
    git,
    config: {
      file: config.file,
      files: config.files,
      storage_root: config.storageRoot,
      warnings: [...config.warnings, ...faultsInLimits(config)],
    },
  };
}

async function gitReport({ env }: Config): Promise<Diagnosis['git']> {
  const git = findProgram('git', env);
  const answer = git ? await runCommand([git, '--version'], { cwd: '/', env: {}, timeoutS: 30 }) : null;
  const version = /^git version (\S+)/.exec(answer?.output ?? '')?.[1] ?? null;
  if (version) return { available: true, problem: null, install_hint: '', version };
  const install_hint = process.platform === 'darwin' ? 'xcode-select --install' : 'sudo apt install git';
  return { available: false, problem: 'git is not installed', install_hint, version };
}

/** A slip in CHIMERA_REACH and its like would otherwise first show when a turn starts. */
function faultsInLimits({ env }: Config): string[] {
  try {
    permittedTools([], { sandbox: 'none' }, env);
    return [];
  } catch (error) {
    return [describeError(error)];
  }
}
