import assert from 'node:assert/strict';
import { execa } from 'execa';
import { read } from '../../test/kit/files.ts';
import type { Scripts } from '../../test/kit/model-server.ts';
import { repoWith } from '../../test/kit/repo.ts';
import { CHIMERA } from '../../test/kit/user.ts';
import { chimera, type Scenario } from './scenario.ts';

const tool = (name: string, input: object) => ({ tool: { name: `mcp__chimera__${name}`, input } });

/** The model reads each reply to choose its next call. The lane, a claude too, tries to start a race of its own. */
export const MCP_SCRIPTS: Scripts = {
  racer: ({ turns, tools }) => {
    const reply = turns.findLast(({ role }) => role === 'tool')?.text;
    if (tools.length === 0) return { say: 'A race' };
    if (reply === undefined) return tool('start_race', { task: '[mock:racing] Write it.', models: 'ext:claude' });
    if (/"state":"(running|checking)"/.test(reply)) return tool('race_status', { id: 'last', wait_seconds: 40 });
    return reply.includes('"winner":"A"') ? tool('land', { id: 'last' }) : { say: reply };
  },
  racing: [
    tool('start_race', { task: '[mock:first] Write it.', models: 'ext:claude' }),
    { write: { path: 'raced.txt', content: 'raced\n' } },
    { say: 'written' },
  ],
};

export const throughMcp: Scenario = {
  name: 'mcp: claude starts a race and lands its winner, and the claude in the lane cannot start another',
  async run(model) {
    const repo = repoWith({
      '.chimera/config.toml': '[race]\ncheck = "test -f raced.txt"\n',
    });
    const claude = (...args: string[]) => execa('claude', args, { cwd: repo, input: '', timeout: 900_000 });
    // A checkout builds itself on first use, which claude would not wait for.
    await chimera(repo, '--version');
    await claude('mcp', 'add', '--scope', 'user', 'chimera', '--', process.execPath, CHIMERA, 'mcp');
    try {
      const { stdout } = await claude('-p', '[mock:racer] Race this.', '--allowedTools', 'mcp__chimera');
      assert.match(stdout, /"files":\["raced.txt"\]/);
    } finally {
      await claude('mcp', 'remove', '--scope', 'user', 'chimera');
    }

    assert.equal(read(repo, 'raced.txt'), 'raced\n');
    const races: { source: string }[] = JSON.parse(await chimera(repo, 'cohorts', '--json'));
    assert.equal(races.filter(({ source }) => source === repo || source.includes('/lanes/')).length, 1);
    const isRefused = JSON.stringify(model.requests).includes('a lane cannot start');
    console.log(`      the lane's call was refused by ${isRefused ? 'Chimera' : "claude's own permissions"}`);
  },
};
