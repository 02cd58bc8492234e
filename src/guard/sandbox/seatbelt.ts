import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Confinement } from './confinement.ts';
import type { Rule } from './rules.ts';

/** Where DARWIN_USER_TEMP_DIR (`T`) and DARWIN_USER_CACHE_DIR (`C`) are. Only their owner can enter them. */
const USER_FOLDERS = '^/private/var/folders/[^/]+/[^/]+';
/** As in `tmp.Ab3dE6gH`. A profile's patterns have no counts. */
const MKTEMP_NAME = `[^/]*[.]${'[A-Za-z0-9]'.repeat(8)}+`;

/** In a profile, the last rule that matches decides. */
export const BASE_PROFILE = [
  '(version 1)',
  '(allow default)',
  '(deny file-write*)',
  '(allow file-write* (regex #"^/dev/(null|zero|tty.*|ptmx|dtracehelper|fd/.*)$"))',
  // Apple's mktemp, git and compilers write here whatever TMPDIR says. The rest of `T` holds other lanes' folders.
  `(allow file-write* (regex #"${USER_FOLDERS}/T/(${MKTEMP_NAME}|xcrun_db[^/]*|TemporaryItems)(/.*)?$"))`,
  `(allow file-write* (regex #"${USER_FOLDERS}/C/"))`,
  // Another process's environment, the keychain, and ways to have a program started outside.
  '(deny process-info*)',
  '(allow process-info* (target same-sandbox))',
  '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
  // SecurityServer stays open, since cargo checks certificates through it. The keychain's files are hidden by a rule.
  '(deny mach-lookup (global-name "com.apple.secd") (global-name "com.apple.security.keychaind"))',
  '(deny appleevent-send lsopen)',
  '(deny network-outbound (remote unix-socket))',
  '(allow network-outbound (literal "/private/var/run/mDNSResponder"))',
].join('\n');

const CLAUSES: Record<Rule['access'], (place: string) => string> = {
  write: (place) => `(allow file-read* file-write* network-outbound ${place})`,
  read: (place) => `(allow file-read* ${place})\n(deny file-write* ${place})`,
  hide: (place) => `(deny file-read-data file-write* ${place})`,
};

/** The arguments of macOS's `sandbox-exec`. Paths travel as parameters, so none can be read as part of the profile. */
export function seatbeltArguments({ rules, scratch }: Confinement): string[] {
  const privateTmp = join(scratch, 'tmp');
  mkdirSync(privateTmp, { recursive: true });
  const all: Rule[] = [...rules, { path: privateTmp, access: 'write' }];
  const clauses = all.map(({ access }, index) => CLAUSES[access](`(subpath (param "P${index}"))`));
  return ['-p', [BASE_PROFILE, ...clauses].join('\n'), ...all.map(({ path }, index) => `-DP${index}=${path}`), '--'];
}
