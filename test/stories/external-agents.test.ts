import { spawn } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { trace } from '../kit/agent/traces.ts';
import { untilHeard } from '../kit/agent/turns.ts';
import { type Protocol, type StandIn, standIn, writes } from '../kit/agents.ts';
import { folderWith, read, writeFiles } from '../kit/files.ts';
import { isAlive, pidIn, stubborn } from '../kit/processes.ts';
import { storyWith } from '../kit/story.ts';

function leavesServer(protocol: Protocol, pidFile: string): StandIn {
  return standIn({ protocol, steps: [{ shell: `(${stubborn(pidFile)}) >/dev/null 2>&1` }, { hang: true }] });
}

test.each(['SIGKILL', 'SIGHUP'] as const)("no agent outlives %s, but the user's shell does", async (signal) => {
  const pids = folderWith();
  const json = leavesServer('stream-json', join(pids, 'json'));
  const acp = leavesServer('acp', join(pids, 'acp'));
  const running = storyWith({ json, acp }).chimera('code', '--models', 'ext:json,ext:acp', 'go');
  await Promise.all([untilHeard(json, 'hanging'), untilHeard(acp, 'hanging')]);
  const starts = [...json.heard('start'), ...acp.heard('start')];
  const shellInLane = spawn('sh', { cwd: starts[0]?.data.cwd });
  onTestFinished(() => void shellInLane.kill());

  running.kill(signal);
  await running;

  const tree = [...starts.map(({ pid }) => pid), await pidIn(pids, 'json'), await pidIn(pids, 'acp')];
  await expect.poll(() => Promise.all(tree.map(isAlive))).toEqual([false, false, false, false]);
  expect(await isAlive(shellInLane.pid)).toBe(true);
});

test("an ACP agent's permissions and refused writes are on its receipt, whatever another lane does", async () => {
  const { report } = storyWith({
    acp: { protocol: 'acp', steps: writes({ 'src/a.txt': 'a', 'README.md': 'mine now' }), costUsd: null },
    crash: [{ crash: 'out of cheese' }],
  });

  const { lanes } = await report(['code', '--models', 'ext:acp,ext:crash', 'go', '--write-region', 'src/*']);

  expect(lanes[0]).toMatchObject({ reason: 'completed', files: ['src/a.txt'], steps: null, cost_usd: null });
  expect(lanes[0]?.receipt).toMatchObject({
    external: 'acp',
    auto_approved: [expect.stringMatching(/a\.txt$/), expect.stringMatching(/README\.md$/)],
    refused_writes: [expect.stringMatching(/README\.md$/)],
    steps: null,
    context_peak_tokens: null,
    usd: null,
    fused: false,
    memory_facts_used: 0,
  });
  expect(lanes[1]).toMatchObject({ reason: 'error', error: expect.stringContaining('out of cheese') });
});

test('the built-in claude gets its task on stdin, and continues its session when the cohort is resumed', async () => {
  const { user, report } = storyWith({});
  writeFiles(user.home, { recording: trace('claude-basic.jsonl') });
  writeFiles(user.bin, { claude: '#!/bin/sh\necho "$* <$(head -n 1)>" >> ~/calls; cat ~/recording\n' });
  chmodSync(join(user.bin, 'claude'), 0o755);

  const { id } = await report(['code', '--models', 'ext:claude', 'one']);
  const { lanes } = await report(['code', '--resume', id, 'two']);

  expect(read(user.home, 'calls').trim().split('\n')).toEqual([
    expect.stringMatching(/acceptEdits --input-format stream-json .*"content":"one"}}>$/),
    expect.stringMatching(/ --resume 934d5bd5-\S+ .*"content":"two"}}>$/),
  ]);
  expect(lanes[0]).toMatchObject({ turns: 2, steps: 6, cost_usd: expect.closeTo(0.03024, 6) });
});
