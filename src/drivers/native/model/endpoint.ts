// The providers' packages take a `fetch`. Node's own parses HTTP in WebAssembly, which is slow to compile
// and holds up the exit of a short turn. It also gives a local model only five minutes to read a prompt.
import type { ClientRequest, RequestOptions as HttpOptions, IncomingMessage } from 'node:http';
import { ReadableStream } from 'node:stream/web';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { HttpsProxyAgent } from 'https-proxy-agent';
import type { Route } from '../../../profiles/models/route.ts';
import type { RequestOptions } from './request-options.ts';

const SILENCE_MINUTES = 15;
/** The vendors' own tools take a base URL without the version; people write it both ways. */
const VERSIONS: Partial<Record<RequestOptions['api'], string>> = { anthropic: '/v1', google: '/v1beta' };

export interface Endpoint {
  baseURL: string;
  /** As much of `fetch` as a request to a model needs. It follows no redirect, which would take the key along. */
  fetch(address: string | URL | Request, init?: RequestInit): Promise<Response>;
}

export function endpointOf({ proxy }: Route, { api, baseUrl }: RequestOptions): Endpoint {
  // A query, such as Azure's api-version, has to come after the path that a package adds.
  const [address = '', query] = baseUrl.split('?');
  const base = address.replace(/\/$/, '');
  return {
    baseURL: /\/v\d\w*$/.test(base) ? base : base + (VERSIONS[api] ?? ''),
    fetch(target, init = {}) {
      const url = new URL(String(target));
      for (const [name, value] of new URLSearchParams(query)) url.searchParams.append(name, value);
      return exchange(url, init, proxy);
    },
  };
}

async function exchange(url: URL, init: RequestInit, proxy: string | null): Promise<Response> {
  const headers = Object.fromEntries(new Headers(init.headers));
  const timeout = SILENCE_MINUTES * 60_000;
  const outgoing = await open(url, { method: init.method, headers, signal: init.signal ?? undefined, timeout }, proxy);

  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    let answer: IncomingMessage | undefined;
    const giveUp = (): unknown => (answer ?? outgoing).destroy(new Error(`silent for ${SILENCE_MINUTES} minutes`));
    outgoing.on('response', (begun) => {
      answer = begun;
      resolve(begun);
    });
    // While a proxy opens its tunnel the request has no socket, and would not notice a cancel.
    const cancel = (): void => reject(init.signal?.reason);
    init.signal?.addEventListener('abort', cancel);
    outgoing.on('close', () => init.signal?.removeEventListener('abort', cancel));
    outgoing.on('timeout', giveUp).on('error', reject).end(init.body);
  });
  return new Response(ReadableStream.from(incoming) as BodyInit, {
    status: incoming.statusCode,
    statusText: incoming.statusMessage,
    headers: Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]),
  });
}

/** As curl does, it tunnels HTTPS through a proxy, and hands the proxy a plain request whole. */
async function open(url: URL, options: HttpOptions, proxy: string | null): Promise<ClientRequest> {
  const isTunnel = proxy !== null && url.protocol === 'https:';
  const next = proxy === null || isTunnel ? url : new URL(proxy);
  const { request } = next.protocol === 'https:' ? await import('node:https') : await import('node:http');
  if (isTunnel) {
    const agent = new HttpsProxyAgent(proxy, { signal: options.signal });
    // The agent gives TLS no name for a host that is an IP address, and the certificate would be held to another's.
    const host = urlToHttpOptions(url).hostname ?? '';
    const identity = { checkServerIdentity: (_: string, cert: PeerCertificate) => checkServerIdentity(host, cert) };
    return request(url, { ...options, ...identity, agent });
  }
  if (next === url) return request(url, options);

  const { auth, ...toProxy } = urlToHttpOptions(next);
  const login = auth && { 'proxy-authorization': `Basic ${Buffer.from(auth).toString('base64')}` };
  const headers = { ...options.headers, ...login, host: url.host };
  return request({ ...toProxy, ...options, headers, path: url.origin + url.pathname + url.search });
}
