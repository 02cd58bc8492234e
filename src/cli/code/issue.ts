import { execa } from 'execa';
import * as z from 'zod';
import { UsageError } from '../../events/errors.ts';
import { parseJsonAs } from '../../events/parse-json.ts';
import { oneLine } from '../../events/plain-text.ts';

const GH_TIMEOUT_S = 60;

const issueSchema = z.object({
  title: z.string(),
  body: z.string().nullish(),
  url: z.string().optional(),
  comments: z
    .array(
      z.object({
        body: z.string(),
        author: z.object({ login: z.string() }).nullish(),
        isMinimized: z.boolean().optional(),
      }),
    )
    .default([]),
});

/** A GitHub issue as a task: its title, its text and the comments that are not hidden. `gh` finds the repository. */
export async function issueAsTask(typed: string, workdir: string): Promise<string> {
  const name = typed.trim().replace(/^#/, '');
  if (!/^(\d+|https?:\/\/\S+)$/i.test(name)) {
    throw new UsageError(`--issue takes a number or a URL, not "${oneLine(typed, 80)}"`, ['for example: --issue 42']);
  }
  const args = ['issue', 'view', name, '--json', 'title,body,url,comments'];
  // With either variable set, gh colours its JSON.
  const env = { CLICOLOR_FORCE: undefined, GH_FORCE_TTY: undefined };
  const gh = await execa('gh', args, {
    cwd: workdir,
    env,
    stdin: 'ignore',
    timeout: GH_TIMEOUT_S * 1000,
    reject: false,
  });
  if (gh.code === 'ENOENT') {
    throw new UsageError("--issue needs GitHub's gh, which is not installed", [
      'install it from https://cli.github.com, and run `gh auth login`',
    ]);
  }
  const issue = gh.failed ? null : parseJsonAs(issueSchema, gh.stdout);
  if (!issue) {
    const cause = gh.timedOut ? `no answer within ${GH_TIMEOUT_S} s` : gh.stderr || 'its answer is not an issue';
    throw new UsageError(`gh could not read issue ${name}: ${oneLine(cause, 400)}`, [
      `\`gh issue view ${name}\` must work in ${workdir}`,
    ]);
  }
  const comments = issue.comments
    .filter(({ isMinimized }) => !isMinimized)
    .map(({ author, body }) => `Comment by ${author?.login ?? 'a deleted account'}:\n${body}`);
  const parts = [issue.title, issue.body, ...comments, issue.url && `This task is the issue ${issue.url}`];
  return parts.filter(Boolean).join('\n\n').replaceAll('\r\n', '\n');
}
