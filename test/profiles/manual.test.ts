import { expect, test } from 'vitest';
import { packageRoot } from '#root';
import { resolveExternalProfile } from '../../src/profiles/agents/external-profile.ts';
import { routeModel } from '../../src/profiles/models/routing.ts';
import { parseLaneSpecs } from '../../src/profiles/specs/lane-spec.ts';
import { configOf } from '../kit/config.ts';
import { read } from '../kit/files.ts';

const manual = ['config', 'agents', 'models'].map((page) => read(packageRoot, `docs/${page}.md`)).join('\n');
const examples = [...manual.matchAll(/```toml\n(.*?)```/gs)].map(([, toml]) => toml).join('\n');

test("the manual's examples make one working config", () => {
  const config = configOf(examples, { env: { LAB_KEY: 'key' } });

  const lanes = parseLaneSpecs([...config.lanes.keys()].join(), config);
  const agents = [...config.agents.keys()].map((name) => resolveExternalProfile(name, config));

  expect(lanes.map(({ label }) => label)).toEqual(['mapped', 'team', 'council']);
  expect(agents.map(({ command }) => command[0])).toEqual(['myagent', 'claude']);
  expect(routeModel('lab/some-model', config).keyVariable).toBe('LAB_KEY');
});
