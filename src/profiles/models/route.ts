import { UsageError } from '../../events/errors.ts';
import type { Env } from '../../process/environment.ts';
import type { Config } from '../config/config.ts';
import type { DeclaredModel } from '../config/config-schema.ts';
import { isHttpUrl, PROVIDERS, type Protocol, type Provider } from './providers.ts';
import { proxyFor } from './proxy.ts';

/** Where a model's requests go, and with which key. */
export interface Route {
  provider: string;
  /** The provider, or the known one whose host it names: OPENAI_BASE_URL may lead to OpenRouter or Z.ai. */
  service: string;
  protocol: Protocol;
  /** As that vendor's own tools take it: without the version for Anthropic, Google and Ollama. No closing slash. */
  baseUrl: string;
  modelId: string;
  keyVariable: string | null;
  key: string | null;
  /** Send the key as `Authorization: Bearer`, also where the protocol has a header of its own. */
  bearer: boolean;
  priceProvider: string | null;
  /** It may hold a password. */
  proxy: string | null;
  /** What the user's `[models]` says of it. */
  declared: DeclaredModel;
}

export function routeTo(provider: Provider, modelId: string, { env, models }: Config): Route {
  const keyVariable = provider.keyVariables.find((name) => env[name]?.trim()) ?? null;
  if (!keyVariable && !provider.keyOptional) {
    const [wanted] = provider.keyVariables;
    throw new UsageError(`${modelId} needs a key: ${wanted} is not set`, [
      `export ${wanted}=…, or put that line in ~/.config/chimera/env`,
    ]);
  }
  const key = (keyVariable && env[keyVariable]?.trim()) || null;
  // The HTTP client would refuse such a header with a message that quotes the key.
  if (key && /[^\x20-\x7e]/.test(key)) {
    throw new UsageError(`${keyVariable} holds a line break or another character that no key has`, ['copy it again']);
  }
  const baseUrl = baseUrlOf(provider, env);
  const url = new URL(baseUrl);
  const known: Provider[] = Object.values(PROVIDERS);
  const host = known.find((one) => !one.keyOptional && new URL(one.baseUrl).host === url.host);
  return {
    provider: provider.name,
    service: host?.name ?? provider.name,
    protocol: provider.protocol,
    baseUrl,
    modelId,
    keyVariable,
    key,
    bearer: keyVariable === 'ANTHROPIC_AUTH_TOKEN' || !['anthropic', 'google'].includes(provider.protocol),
    priceProvider: host?.priceProvider ?? provider.priceProvider ?? null,
    proxy: proxyFor(url, env),
    declared: models.get(`${provider.name}/${modelId}`.toLowerCase()) ?? models.get(modelId.toLowerCase()) ?? {},
  };
}

export function baseUrlOf({ urlVariable, baseUrl, protocol }: Provider, env: Env): string {
  const given = (urlVariable && env[urlVariable]?.trim()) || baseUrl;
  const url = protocol === 'ollama' ? ollamaUrl(given) : given;
  if (!isHttpUrl(url)) throw new UsageError(`${urlVariable} must be a URL that starts with http:// or https://`);
  return url.replace(/\/+$/, '');
}

/** Ollama's own variable is often a bare `host` or `host:port`. */
function ollamaUrl(host: string): string {
  if (host.includes('://')) return host.replace(/\/(v1|api)\/?$/, '');
  return `http://${host.startsWith(':') ? 'localhost' : ''}${host}${/:\d+\/?$/.test(host) ? '' : ':11434'}`;
}

/** A URL that is safe to print: people put keys before the host and in the query. */
export function showEndpoint(url: string): string {
  if (!isHttpUrl(url)) return 'an address that is not a URL';
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/$/, '');
}
