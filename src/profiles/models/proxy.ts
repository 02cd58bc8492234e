import { BlockList, isIP } from 'node:net';
import { UsageError } from '../../events/errors.ts';
import type { Env } from '../../process/environment.ts';
import { isHttpUrl } from './providers.ts';

/** The proxy that the user's variables name for a URL. As in curl, only NO_PROXY exempts a host, even localhost. */
export function proxyFor(url: URL, env: Env): string | null {
  const name = variableSet(`${url.protocol.slice(0, -1)}_proxy`, env);
  const exempt = (env[variableSet('no_proxy', env) ?? ''] ?? '').toLowerCase().split(/[\s,]+/);
  if (!name || exempt.some((entry) => covers(entry, url))) return null;
  const given = env[name]?.trim() ?? '';
  const proxy = given.includes('://') ? given : `http://${given}`;
  if (isHttpUrl(proxy)) return proxy;
  // The value may hold a password, so it is not shown.
  throw new UsageError(`${name} must be the URL of an http:// or https:// proxy`, [
    `mend it, or add ${url.hostname} to NO_PROXY`,
  ]);
}

function variableSet(lowerCase: string, env: Env): string | undefined {
  return [lowerCase, lowerCase.toUpperCase()].find((name) => env[name]?.trim());
}

/** An entry is `*`, a range such as `10.0.0.0/8`, or a host, which covers its subdomains and may have a port. */
function covers(entry: string, { hostname, port, protocol }: URL): boolean {
  const host = hostname.replace(/^\[|\]$|\.$/g, '');
  const [network = '', bits] = entry.split('/');
  if (isIP(network)) return inRange(host, network, bits);
  const [, name = '', onlyPort] = /^(?:\*?\.)?\[?(.*?)\]?\.?(?::(\d+))?$/.exec(entry) ?? [];
  if (onlyPort && onlyPort !== (port || (protocol === 'https:' ? '443' : '80'))) return false;
  return name === '*' || host === name || (name !== '' && host.endsWith(`.${name}`));
}

function inRange(host: string, network: string, bits: string | undefined): boolean {
  const [family, width] = isIP(network) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const prefix = /^\d+$/.test(bits ?? '') ? Math.min(Number(bits), width) : width;
  const range = new BlockList();
  range.addSubnet(network, prefix, family);
  return isIP(host) === isIP(network) && range.check(host, family);
}
