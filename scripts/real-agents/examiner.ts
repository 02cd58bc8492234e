import assert from 'node:assert/strict';
import type { Report } from '../../src/lanes/results/report.ts';
import { contentsOf } from '../../test/kit/files.ts';
import { repoWith } from '../../test/kit/repo.ts';
import { AGENTS, chimera, report, type Scenario } from './scenario.ts';

export const examiners: Scenario[] = [...AGENTS.map((name) => `ext:${name}`), 'glm-5.2'].map((spec) => ({
  name: `examiner: ${spec} runs the candidates and writes a probe, which settles a race that has no check`,
  async run() {
    const repo = repoWith({ 'sign.sh': 'echo unknown\n' });
    const before = contentsOf(repo);
    const { id, verdict } = await report(repo, '--models', 'glm-plus,glm-minus', 'Make sign.sh print minus.');
    assert.equal(verdict, 'unverified');

    const examined: Report = JSON.parse(await chimera(repo, 'verdict', id, '--examine', spec, '--json'));

    const { winner, basis, examiner, evidence } = examined;
    assert.deepEqual([examiner?.reason, examiner?.error, winner, basis], ['completed', null, 'B', 'probes']);
    assert.deepEqual(evidence?.probes[0]?.outputs, { base: 'unknown', A: 'plus', B: 'minus' });
    assert.deepEqual(contentsOf(repo), before);
  },
}));
