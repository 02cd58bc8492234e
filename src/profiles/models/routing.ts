import { UsageError } from '../../events/errors.ts';
import type { Env } from '../../process/environment.ts';
import { BUILT_IN_AGENTS } from '../agents/built-in-agents.ts';
import { profileNames } from '../agents/external-profile.ts';
import type { Config } from '../config/config.ts';
import { shortenHome } from '../config/paths.ts';
import { closest } from '../config/suggest.ts';
import { splitWindow } from './model-name.ts';
import { configuredProvider, isHttpUrl, PROVIDERS, type Provider } from './providers.ts';
import { type Route, routeTo } from './route.ts';

export type { Route };

/** These are named before the model, as in `vllm/Qwen3-32B`. */
const BY_PREFIX: Provider[] = [PROVIDERS.openrouter, PROVIDERS.ollama, PROVIDERS.vllm, PROVIDERS.sglang];

/** These models use their own provider even when ANTHROPIC_BASE_URL names a gateway. The first match wins. */
const BEFORE_GATEWAY: [RegExp, Provider][] = [
  [/:|^gpt-oss/i, PROVIDERS.ollama],
  [/^(gpt|o[134]|codex)/i, PROVIDERS.openai],
  [/^gemini/i, PROVIDERS.google],
];
const AFTER_GATEWAY: [RegExp, Provider][] = [
  [/^claude/i, PROVIDERS.anthropic],
  [/^(llama|mistral|qwen|phi|gemma)/i, PROVIDERS.ollama],
  [/^grok/i, PROVIDERS.xai],
  [/^deepseek/i, PROVIDERS.deepseek],
];

/** Whose prices apply to a model behind a gateway. */
const VENDORS: [RegExp, string][] = [
  [/^glm/i, 'zai'],
  [/^(kimi|moonshot)/i, 'moonshotai'],
  [/^deepseek/i, 'deepseek'],
];

export function isClaudeModel(model: string): boolean {
  return /claude|^(opus|sonnet|haiku)/i.test(model);
}

/** The value of ANTHROPIC_BASE_URL, when it leads somewhere other than Anthropic. */
export function anthropicGateway(env: Env): string | null {
  const url = env.ANTHROPIC_BASE_URL?.trim();
  return !url || (isHttpUrl(url) && new URL(url).origin === PROVIDERS.anthropic.baseUrl) ? null : url;
}

/** Finds the endpoint and key for a model. A missing key is a UsageError that names the variable. */
export function routeModel(model: string, config: Config): Route {
  const { name } = splitWindow(model);
  const [, prefix = '', rest = ''] = /^([^/]+)\/(.*)$/.exec(name) ?? [];
  const named = configuredProvider(prefix, config) ?? BY_PREFIX.find((one) => one.name === prefix.toLowerCase());
  if (named && rest === '') throw new UsageError(`"${name}" names no model`, [`write ${name}<model>`]);
  if (named) return routeTo(named, rest, config);
  if (Object.hasOwn(BUILT_IN_AGENTS, name)) {
    throw new UsageError(`"${name}" is an agent, not a model`, [
      `did you mean ext:${name}?`,
      `for a local model of that name, write ollama/${name}`,
    ]);
  }

  // A typo in the name of a private server must not send the code to a hosted one.
  const meant = closest(prefix, [...config.providers.keys(), ...BY_PREFIX.map((one) => one.name)]);
  if (prefix && meant) throw new UsageError(`unknown provider "${prefix}"`, [`did you mean ${meant}/${rest}?`]);
  return routeTo(providerByName(name, config), name, config);
}

function providerByName(name: string, config: Config): Provider {
  const { env } = config;
  const match = (rules: [RegExp, Provider][]): Provider | undefined => rules.find(([test]) => test.test(name))?.[1];
  const isGlm = /^glm/i.test(name);

  const provider =
    match(BEFORE_GATEWAY) ??
    (isGlm && env.ZAI_API_KEY?.trim() ? PROVIDERS.zai : undefined) ??
    (anthropicGateway(env) ? gatewayFor(name) : match(AFTER_GATEWAY));
  if (provider) return provider;

  // Anthropic's own endpoint does not serve these, so its key alone would fail only after the race had begun.
  const viaGateway = "set ANTHROPIC_BASE_URL to the vendor's Anthropic-style endpoint, with ANTHROPIC_AUTH_TOKEN";
  if (isGlm) {
    throw new UsageError(`${name} needs a key: ZAI_API_KEY is not set`, [
      'export ZAI_API_KEY=…, or put that line in ~/.config/chimera/env',
      `or ${viaGateway} or ANTHROPIC_API_KEY`,
    ]);
  }
  if (/^(kimi|moonshot)/i.test(name)) {
    throw new UsageError(`${name} needs an endpoint: ANTHROPIC_BASE_URL names none`, [
      `${viaGateway} or ANTHROPIC_API_KEY`,
    ]);
  }
  if (!env.OPENAI_API_KEY?.trim()) throw unknownModel(name, config);
  // Behind OPENAI_BASE_URL there may be any server, and chat completions are what all of them speak.
  return { ...PROVIDERS.openai, protocol: 'openai-compatible' };
}

/** With both variables set, the token is the gateway's and the key is Anthropic's, which the gateway must not see. */
function gatewayFor(name: string): Provider {
  const priceProvider = isClaudeModel(name) ? 'anthropic' : VENDORS.find(([test]) => test.test(name))?.[1];
  return { ...PROVIDERS.anthropic, keyVariables: ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'], priceProvider };
}

function unknownModel(name: string, config: Config): UsageError {
  const agent = closest(name, profileNames(config));
  const likely = closest(name, [...config.lanes.keys()]) ?? (agent && `ext:${agent}`);
  return new UsageError(`no provider is known for the model "${name}"`, [
    ...(likely ? [`did you mean ${likely}?`] : []),
    `for a local model, write ollama/${name} or vllm/${name}`,
    `for another service, set OPENAI_API_KEY and OPENAI_BASE_URL, or add [providers.<name>] to ${shortenHome(config.file, config.home)}`,
  ]);
}
