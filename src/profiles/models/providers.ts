import * as z from 'zod';
import type { Config } from '../config/config.ts';
import { oneOf, variableName, words } from '../config/schema-parts.ts';

export type Protocol = 'anthropic' | 'openai' | 'openai-compatible' | 'google' | 'ollama';

export interface Provider {
  name: string;
  protocol: Protocol;
  baseUrl: string;
  /** The variable that names another endpoint. */
  urlVariable?: string;
  /** The first that is set is used. */
  keyVariables: string[];
  /** A server that people run themselves, which may ask for no key. */
  keyOptional?: boolean;
  /** Its name in the price table. */
  priceProvider?: string;
}

export const PROVIDERS = {
  anthropic: {
    name: 'anthropic',
    protocol: 'anthropic',
    baseUrl: 'https://api.anthropic.com',
    urlVariable: 'ANTHROPIC_BASE_URL',
    keyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
    priceProvider: 'anthropic',
  },
  openai: {
    name: 'openai',
    protocol: 'openai',
    baseUrl: 'https://api.openai.com/v1',
    urlVariable: 'OPENAI_BASE_URL',
    keyVariables: ['OPENAI_API_KEY'],
    priceProvider: 'openai',
  },
  google: {
    name: 'google',
    protocol: 'google',
    baseUrl: 'https://generativelanguage.googleapis.com',
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    keyVariables: ['GOOGLE_API_KEY', 'GEMINI_API_KEY'],
    priceProvider: 'google',
  },
  zai: {
    name: 'zai',
    protocol: 'openai-compatible',
    baseUrl: 'https://api.z.ai/api/paas/v4',
    urlVariable: 'ZAI_BASE_URL',
    keyVariables: ['ZAI_API_KEY'],
    priceProvider: 'zai',
  },
  xai: {
    name: 'xai',
    protocol: 'openai-compatible',
    baseUrl: 'https://api.x.ai/v1',
    urlVariable: 'XAI_BASE_URL',
    keyVariables: ['XAI_API_KEY'],
    priceProvider: 'x-ai',
  },
  deepseek: {
    name: 'deepseek',
    protocol: 'openai-compatible',
    baseUrl: 'https://api.deepseek.com/v1',
    urlVariable: 'DEEPSEEK_BASE_URL',
    keyVariables: ['DEEPSEEK_API_KEY'],
    priceProvider: 'deepseek',
  },
  openrouter: {
    name: 'openrouter',
    protocol: 'openai-compatible',
    baseUrl: 'https://openrouter.ai/api/v1',
    urlVariable: 'OPENROUTER_BASE_URL',
    keyVariables: ['OPENROUTER_API_KEY'],
    priceProvider: 'openrouter',
  },
  ollama: {
    name: 'ollama',
    protocol: 'ollama',
    baseUrl: 'http://localhost:11434',
    urlVariable: 'OLLAMA_HOST',
    keyVariables: ['OLLAMA_API_KEY'],
    keyOptional: true,
  },
  vllm: {
    name: 'vllm',
    protocol: 'openai-compatible',
    baseUrl: 'http://localhost:8000/v1',
    urlVariable: 'VLLM_BASE_URL',
    keyVariables: ['VLLM_API_KEY'],
    keyOptional: true,
  },
  sglang: {
    name: 'sglang',
    protocol: 'openai-compatible',
    baseUrl: 'http://localhost:30000/v1',
    urlVariable: 'SGLANG_BASE_URL',
    keyVariables: ['SGLANG_API_KEY'],
    keyOptional: true,
  },
} satisfies Record<string, Provider>;

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

const providerTable = z.strictObject({
  base_url: words.refine(isHttpUrl, 'must be a URL that starts with http:// or https://'),
  protocol: oneOf(['openai', 'anthropic']).default('openai'),
  api_key_env: variableName.optional(),
});

/** The provider of `[providers.<name>]`. */
export function configuredProvider(name: string, config: Config): Provider | undefined {
  const table = config.providers.get(name)?.read(providerTable, ['providers', name]);
  return (
    table && {
      name,
      protocol: table.protocol === 'openai' ? 'openai-compatible' : 'anthropic',
      baseUrl: table.base_url,
      keyVariables: table.api_key_env ? [table.api_key_env] : [],
      keyOptional: !table.api_key_env,
    }
  );
}
