// Pull requests through GitHub's own program, which has the user's login.
import * as z from 'zod';
import { ChimeraError } from '../../events/errors.ts';
import { parseJsonAs } from '../../events/parse-json.ts';
import type { Env } from '../../process/environment.ts';
import { findProgram } from '../../process/find-program.ts';
import { runCommand } from '../../process/run-command.ts';
import type { Target } from './remote.ts';

const TIMEOUT_S = 120;
const [START, END] = ['<!-- chimera -->', '<!-- /chimera -->'];
/** Browsers and servers refuse much longer addresses. */
const MAX_LINK_CHARS = 6000;

const viewSchema = z.object({ state: z.string(), body: z.string() });

export interface PullRequestDraft {
  title: string;
  body: string;
  draft?: boolean;
  /** The address of the one that was opened from this branch before. */
  earlier?: string;
}

export interface PullRequest {
  /** `pushed` is for a machine with no gh, where `url` is the page on which to open one. */
  outcome: 'opened' | 'updated' | 'pushed';
  url: string | null;
  notes: string[];
}

type GhOptions = { cwd: string; env: Env };

/** Opens a pull request from a branch that has been pushed, or brings its open one up to date. */
export async function openPullRequest(
  options: GhOptions,
  target: Target,
  wanted: PullRequestDraft,
): Promise<PullRequest> {
  const { title, draft, earlier } = wanted;
  if (!findProgram('gh', options.env)) return { outcome: 'pushed', url: linkTo(target, wanted), notes: [] };
  const body = `${START}\n${wanted.body}\n${END}`;
  const updated = earlier === undefined ? null : await update(options, earlier, body);
  if (updated) return updated;
  const where = ['--head', target.head, ...(target.base ? ['--base', target.base] : [])];
  const { ok, output } = await gh(options, [
    'create',
    '--title',
    title,
    '--body',
    body,
    ...where,
    ...(draft ? ['--draft'] : []),
  ]);
  const url = output.match(/https?:\/\/\S+/g)?.at(-1) ?? null;
  if (ok) return { outcome: 'opened', url, notes: [] };
  const existing = url && output.includes('already exists') && (await update(options, url, body));
  if (existing) return existing;
  const link = linkTo(target, { title, body: '' });
  throw new ChimeraError(`${target.head} was pushed, but gh could not open a pull request`, [
    ...output.trim().split('\n').slice(-5),
    `put that right and ask for it again${link ? `, or open ${link}` : ''}`,
  ]);
}

/** Null if it has been closed or merged. What the user wrote around Chimera's part of the description stays. */
async function update(options: GhOptions, url: string, body: string): Promise<PullRequest | null> {
  const viewed = await gh(options, ['view', url, '--json', 'state,body']);
  const present = viewed.ok ? parseJsonAs(viewSchema, viewed.output) : null;
  if (present && present.state !== 'OPEN') return null;
  const [start, end] = [present?.body.indexOf(START) ?? -1, present?.body.lastIndexOf(END) ?? -1];
  const whole =
    present && start >= 0 && end > start && present.body.slice(0, start) + body + present.body.slice(end + END.length);
  const isCurrent = whole && (await gh(options, ['edit', url, '--body', whole])).ok;
  return { outcome: 'updated', url, notes: isCurrent ? [] : ['Its description was left as it was.'] };
}

async function gh({ cwd, env }: GhOptions, args: string[]): Promise<{ ok: boolean; output: string }> {
  const quiet = { GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1' };
  const ran = await runCommand(['gh', 'pr', ...args], { cwd, env: { ...env, ...quiet }, timeoutS: TIMEOUT_S });
  return { ok: ran.exitCode === 0, output: ran.timedOut ? `gh gave no answer in ${TIMEOUT_S} seconds` : ran.output };
}

function linkTo({ page, base, head }: Target, { title, body }: PullRequestDraft): string | null {
  if (!page) return null;
  const range = encodeURIComponent(base ? `${base}...${head}` : head).replace(/%2F|%3A/g, decodeURIComponent);
  const link = `${page}/compare/${range}?${new URLSearchParams({ expand: '1', title })}`;
  const withBody = `${link}&${new URLSearchParams({ body })}`;
  return body && withBody.length <= MAX_LINK_CHARS ? withBody : link;
}
