// What a whole-program story needs: a project, a user with some agents, and the report of what they ran.
import { expect } from 'vitest';
import type { Report } from '../../src/lanes/results/report.ts';
import { agentsConfig } from './agents.ts';
import { repoWith } from './repo.ts';
import { newUser, type RunOptions, type User } from './user.ts';

export interface Story {
  user: User;
  repo: string;
  /** Runs `chimera` in the project. */
  chimera(...args: string[]): ReturnType<User['run']>;
  /** Runs `chimera … --json`, whatever its exit status, and gives the report. */
  report(args: string[], options?: RunOptions): Promise<Report>;
}

interface Setting {
  repo?: string;
  config?: string;
  env?: Record<string, string>;
}

export function storyWith(agents: Parameters<typeof agentsConfig>[0], setting: Setting = {}): Story {
  const { repo = repoWith(), config = '', env } = setting;
  const user = newUser({ config: `${config}\n${agentsConfig(agents)}`, env });
  return {
    user,
    repo,
    chimera: (...args) => user.run(repo, args),
    async report(args, options) {
      const { stdout, stderr } = await user.run(repo, [...args, '--json'], options);
      expect(stdout, stderr).toMatch(/^\{/);
      return JSON.parse(stdout);
    },
  };
}
