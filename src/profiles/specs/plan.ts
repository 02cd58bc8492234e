import { UsageError } from '../../events/errors.ts';
import { type Env, isSecret, without } from '../../process/environment.ts';
import { findProgram } from '../../process/find-program.ts';
import { claudeAccess, meantForOtherVendor, otherVendorRoute } from '../agents/claude-access.ts';
import { runsClaudeCode, withCloudKeys } from '../agents/claude-clouds.ts';
import { withUsersSandbox } from '../agents/codex-sandbox.ts';
import { type ExternalProfile, resolveExternalProfile } from '../agents/external-profile.ts';
import { asInProject, type ProjectPlace } from '../agents/in-lane.ts';
import { inheritedBy } from '../agents/inherited-env.ts';
import type { Config } from '../config/config.ts';
import { shortenHome } from '../config/paths.ts';
import { fusionFor, ROLE_NAMES } from '../models/roles.ts';
import { type Route, showEndpoint } from '../models/route.ts';
import { routeModel } from '../models/routing.ts';
import { type ExternalLaneSpec, inLane, type LaneSpec, type NativeLaneSpec } from './lane-spec.ts';

interface LaneAccess {
  /** Safe to print: it holds no key. */
  endpoint: string;
  keyVariable: string | null;
}

export interface ExternalPlan extends LaneAccess {
  kind: 'external';
  spec: ExternalLaneSpec;
  profile: ExternalProfile;
  /** Variables that the agent must not inherit. */
  withhold: string[];
}

export interface NativePlan extends LaneAccess {
  kind: 'native';
  spec: NativeLaneSpec;
  route: Route;
}

/** A lane that is ready to start on this machine. It holds a key, so it is never stored. */
export type LanePlan = ExternalPlan | NativePlan;

interface Planned {
  plan: LanePlan;
  /** Where the lane connects and with which key. */
  access: string;
  warnings: string[];
}

/** The pre-flight: throws every fault that can be known before a lane starts, and writes the launch banner. */
export function planLanes(
  specs: LaneSpec[],
  config: Config,
  place?: ProjectPlace,
): { plans: LanePlan[]; notices: string[] } {
  const routes = specs.flatMap((spec) => (spec.kind === 'native' ? usableRoutes(spec, config) : []));
  const planned = collectFaults(specs, (spec) =>
    spec.kind === 'native' ? planNative(spec, config) : planExternal(spec, config, otherVendorRoute(routes), place),
  );
  return {
    plans: planned.map(({ plan }) => plan),
    notices: [
      ...planned.map(({ plan: { spec }, access }) => `${spec.id} ${spec.label} → ${access}`),
      ...new Set(planned.flatMap(({ warnings }) => warnings)),
      'Lanes spend real money wherever their endpoint charges for use. --budget sets a limit.',
    ],
  };
}

/** Throws a UsageError that names the program when a profile's is not installed. */
export function assertInstalled(
  { name, command: [program = ''], installHint, setEnv }: ExternalProfile,
  config: Config,
): void {
  if (program.includes('{workdir}') || findProgram(program, { ...config.env, ...setEnv })) return;
  const cause = program.includes('/') ? 'is not an executable file' : 'is not installed (not found on PATH)';
  throw new UsageError(`the program "${program}" ${cause}`, [
    installHint ??
      `install it, or mend the command of [external_agents.${name}] in ${shortenHome(config.file, config.home)}`,
  ]);
}

/** One error for all lanes, so that the user sees every problem at once. */
function collectFaults(specs: LaneSpec[], plan: (spec: LaneSpec) => Planned): Planned[] {
  const faults: UsageError[] = [];
  const planned = specs.flatMap((spec) => {
    try {
      return inLane(spec.label.replace(/#\d+$/, ''), () => plan(spec));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      if (!faults.some(({ message }) => message === error.message)) faults.push(error);
      return [];
    }
  });
  const [first, ...others] = faults;
  if (!first) return planned;
  throw new UsageError(first.message, [
    ...first.hints,
    ...others.flatMap(({ message, hints }) => [`also: ${message}`, ...hints.map((hint) => `  ${hint}`)]),
  ]);
}

/** The models that a lane may call besides its own. */
export function helperModels(
  { model, roles, fusion }: Pick<NativeLaneSpec, 'model'> & Partial<Pick<NativeLaneSpec, 'roles' | 'fusion'>>,
  config: Config,
): string[] {
  const panel = fusion ?? (roles?.fuse_plan || roles?.fuse_review ? fusionFor(config, {}, model) : null);
  const models = [
    ...ROLE_NAMES.map((role) => roles?.[role]),
    ...(panel?.panel ?? []),
    panel?.judge,
    panel?.synthesizer,
  ];
  return [...new Set(models)].filter((other) => typeof other === 'string').filter((other) => other !== model);
}

/** A lane that cannot be routed is reported when it is planned. */
function usableRoutes(spec: NativeLaneSpec, config: Config): Route[] {
  try {
    return [spec.model, ...helperModels(spec, config)].map((model) => routeModel(model, config));
  } catch {
    return [];
  }
}

function planNative(spec: NativeLaneSpec, config: Config): Planned {
  const describe = ({ baseUrl, keyVariable, proxy }: Route): string =>
    `${showEndpoint(baseUrl)}${proxy ? ` through ${showEndpoint(proxy)}` : ''}, ${keyVariable ? `key ${keyVariable}` : 'no key'}`;
  const route = routeModel(spec.model, config);
  const helpers = helperModels(spec, config).map((model) => `${model} → ${describe(routeModel(model, config))}`);
  return {
    plan: { kind: 'native', spec, route, endpoint: showEndpoint(route.baseUrl), keyVariable: route.keyVariable },
    access: [describe(route), ...helpers].join('; '),
    warnings: [],
  };
}

function planExternal(
  spec: ExternalLaneSpec,
  config: Config,
  otherVendor: Route | undefined,
  place: ProjectPlace | undefined,
): Planned {
  const { profile, notices } = profileFor(spec, config, place);
  const isClaude = runsClaudeCode(profile);
  const inherited = inheritedEnv(profile, config);
  const diverted = isClaude && otherVendor ? meantForOtherVendor(otherVendor, profile, inherited) : [];
  const withhold = [...diverted, ...withheldFrom(profile, config)];
  const env = { ...without(inherited, diverted), ...profile.setEnv };

  const { warnings, ...access } = isClaude
    ? claudeAccess(spec.model, env, config.home, place?.workdir)
    : declaredAccess(profile, env);
  if (diverted.length > 0) {
    const reason = `they are set to reach ${otherVendor?.modelId}, and Claude Code would use that model too`;
    warnings.unshift(`Withheld from ${spec.model}: ${diverted.join(', ')}; ${reason}.`);
  }
  const key = access.keyVariable ? `key ${access.keyVariable}` : 'its own login';
  return {
    plan: { kind: 'external', spec, profile, withhold, ...access },
    access: `${access.endpoint}, ${key}${isClaude || !access.keyVariable ? '' : ' or its own login'}`,
    warnings: [...warnings, ...notices],
  };
}

/** The lane's profile, set to behave as the agent does when the user starts it in the project. */
function profileFor(
  spec: ExternalLaneSpec,
  config: Config,
  place: ProjectPlace | undefined,
): { profile: ExternalProfile; notices: string[] } {
  const profile = withCloudKeys(resolveExternalProfile(spec.profile, config), config, place?.workdir);
  assertInstalled(profile, config);
  const isCodex = profile.builtIn && profile.env?.includes('CODEX_HOME');
  if (isCodex) return withUsersSandbox(profile, { ...config.env, ...profile.setEnv }, config.home);
  return place?.isIsolated ? asInProject(profile, place, config) : { profile, notices: [] };
}

/** What the config keeps from an agent: the variables that are saved for the own loop, and keys that it does not declare. */
export function withheldFrom({ env: declared, builtIn, protocol }: ExternalProfile, config: Config): string[] {
  const getsAll = !builtIn && protocol !== 'acp' && !declared;
  const keys = getsAll ? [] : config.secretNames.filter((name) => !declared?.includes(name));
  return [...Object.keys(config.savedEnv), ...keys].filter((name) => name in config.env);
}

export function inheritedEnv(profile: ExternalProfile, config: Config): Env {
  return inheritedBy(profile, without(config.env, withheldFrom(profile, config)));
}

/** Other agents choose their endpoint in settings of their own, so only the keys that they are given are known. */
function declaredAccess({ env: declared, setEnv }: ExternalProfile, env: Env): LaneAccess & { warnings: string[] } {
  const keys = [...Object.keys(setEnv), ...(declared ?? [])].filter((name) => isSecret(name) && env[name]);
  return {
    endpoint: 'the endpoint in its own settings',
    keyVariable: [...new Set(keys)].join(' or ') || null,
    warnings: [],
  };
}
