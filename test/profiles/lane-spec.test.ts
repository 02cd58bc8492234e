import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBudget, showBudget } from '../../src/profiles/config/budget.ts';
import { nativeSpec, parseLaneSpecs } from '../../src/profiles/specs/lane-spec.ts';
import { laneSpecSchema } from '../../src/profiles/specs/lane-spec-schema.ts';
import { complaintOf, configOf, unlessRefused } from '../kit/config.ts';

const plain = configOf();

test.each([
  ['glm-5.2', { label: 'glm-5.2', preset: 'coding_agent', loop: null, maxSteps: 100, budget: {} }],
  ['glm-5.2[1m]', { model: 'glm-5.2[1m]', contextWindow: 1_000_000 }],
  ['glm-5.2[200K]:Explore:TDD', { label: 'glm-5.2[200K]·explore·tdd', contextWindow: 200_000, maxSteps: 30 }],
  ['glm-5.2:::$0.05', { label: 'glm-5.2', budget: { max_cost: 0.05 } }],
  ['glm-5.2:claude_code', { label: 'glm-5.2', preset: 'coding_agent' }],
  ['qwen3:8b', { model: 'qwen3:8b', preset: 'coding_agent' }],
  ['qwen3:8b[32k]:minimal:plan:5st', { model: 'qwen3:8b[32k]', loop: 'plan', budget: { max_steps: 5 } }],
  ['codellama:code', { model: 'codellama:code' }],
  ['phi3:mini', { model: 'phi3:mini' }],
  ['ollama/mine:explor', { model: 'ollama/mine:explor' }],
  ['ext:claude', { kind: 'external', profile: 'claude', model: 'ext:claude', preset: 'external' }],
  ['EXT: claude:::$1', { label: 'ext:claude', budget: { max_cost: 1 } }],
])('%s is a lane', (text, expected) => {
  expect(parseLaneSpecs(text, plain)).toMatchObject([expected]);
});

test.each([
  ['ext:claude:minimal', 'an external lane takes no preset or loop'],
  ['ext:claude::tdd', 'an external lane takes no preset or loop'],
  ['glm-5.2:explor', 'did you mean "explore"?'],
  ['qwen3:8b:minmal', 'did you mean "minimal"?'],
  ['glm-5.2::reflection', 'did you mean "reflexion"?'],
  ['glm-5.2:tdd', 'did you mean glm-5.2::tdd?'],
  ['glm-5.2:$0.05', 'did you mean glm-5.2:::$0.05?'],
  ['glm-5.2:::5 bananas', '"5 bananas" is not a limit'],
  ['glm-5.2::::', 'too many colons'],
  ['glm-5.2[1g]', 'bad context window'],
  ['glm-5.2 gpt-5', 'commas go between lanes'],
  ['glm-5.2 ext:claude', 'commas go between lanes'],
  [':minimal', 'a lane has no model'],
  [' , ', 'names no lane'],
  ['a,'.repeat(65), 'the limit is 64'],
  ['a'.repeat(501), 'limit of 500 characters'],
])('%.30s is refused', (text, complaint) => {
  expect(complaintOf(() => parseLaneSpecs(text, plain))).toContain(complaint);
});

test('spaces, line ends and a trailing comma change nothing', () => {
  expect(parseLaneSpecs('\uFEFF ext:claude ,\r\n glm-5.2 : minimal ,', plain)).toEqual(
    parseLaneSpecs('ext:claude,glm-5.2:minimal', plain),
  );
});

test('lanes are lettered in order, and twins are numbered', () => {
  const specs = parseLaneSpecs(`a,b,a,${'c,'.repeat(24)}`, plain);

  expect(specs.slice(0, 3).map(({ id, label }) => `${id} ${label}`)).toEqual(['A a#1', 'B b', 'C a#2']);
  expect(specs.slice(-2).map(({ id }) => id)).toEqual(['Z', 'L27']);
});

test('each limit comes from the spec, else the flag, else the config, and zero lifts it', () => {
  const config = configOf('[tui.budget]\nmax-cost = 9\nmax-steps = 9\nmax-wall-clock = 9\nmax-tool-calls = 9');

  const [spec] = parseLaneSpecs('m:::$1/0tc', config, { budget: parseBudget('$5/5steps'), maxTurns: 0 });

  expect(spec?.budget).toStrictEqual({ max_cost: 1, max_steps: 5, max_wall_clock: 9 });
  expect(spec).toMatchObject({ maxSteps: null });
});

test('--model is never split on a colon', () => {
  expect(nativeSpec('mine:minimal', plain)).toMatchObject({ model: 'mine:minimal', preset: 'coding_agent' });
});

test('a lane on its own has memory, and one in a race has none unless it asks', () => {
  expect([nativeSpec('m', plain), ...parseLaneSpecs('m', plain)]).toMatchObject([{ memory: true }, { memory: false }]);
});

test('a named lane races the same model with other features', () => {
  const config = configOf(`
    [tiers]
    weak = "small"
    top = "large"
    [lanes.mapped]
    model = "glm-5.2[1m]"
    preset = "minimal"
    repo_map = true
    roles = { profile = "balanced", review = "critic" }
    fusion = { judge = "umpire" }
    [lanes.broken]
    model = "m"
    roles = { reveiw = "critic" }`);

  const [mapped, tested] = parseLaneSpecs('mapped,mapped::tdd', config);

  expect(mapped).toMatchObject({
    label: 'mapped',
    model: 'glm-5.2[1m]',
    preset: 'minimal',
    repoMap: true,
    memory: false,
    roles: { explore: 'small', plan: 'large', edit: 'glm-5.2[1m]', review: 'critic', fuse_plan: true },
    fusion: { panel: ['small', 'glm-5.2[1m]', 'large'], judge: 'umpire', synthesizer: 'large' },
  });
  expect(tested?.label).toBe('mapped·tdd');
  expect(complaintOf(() => parseLaneSpecs('broken', config))).toMatch(/line 13: .*"reveiw".*did you mean "review"/s);
});

test('whatever parses can be stored and read back, and has labels that tell its lanes apart', () => {
  const piece = fc.constantFrom('m', 'ext', ':', '::', ',', ' ', 'minimal', 'tdd', '$1', '/', '[1m]', '[', '#1', '8b');

  fc.assert(
    fc.property(fc.array(piece, { maxLength: 9 }), (pieces) => {
      const specs = unlessRefused(() => parseLaneSpecs(pieces.join(''), plain)) ?? [];
      expect(specs.map((spec) => laneSpecSchema.parse(JSON.parse(JSON.stringify(spec))))).toEqual(specs);
      expect(new Set(specs.map(({ label }) => label)).size).toBe(specs.length);
    }),
    { numRuns: 2000 },
  );
});

test.each([
  ['$1', { max_cost: 1 }],
  ['1.5$', { max_cost: 1.5 }],
  ['.5 USD', { max_cost: 0.5 }],
  ['2', { max_cost: 2 }],
  ['20Steps / 90sec / 7tool_calls', { max_steps: 20, max_wall_clock: 90, max_tool_calls: 7 }],
  ['-1st/3s', { max_wall_clock: 3 }],
  ['off', {}],
])('%s is a budget', (text, budget) => {
  expect(parseBudget(text)).toEqual(budget);
});

test.each(['', '5m', '$5steps', '1,50', '1.5steps', '$1/$2', 'NaN', '1e3'])('%j is not a budget', (text) => {
  expect(complaintOf(() => parseBudget(text))).toContain('bad budget');
});

test('a budget reads back as it is shown', () => {
  const count = fc.integer({ min: 1, max: 1e6 });
  const amount = count.map((n) => n / 1000);
  const limits = { max_cost: amount, max_steps: count, max_wall_clock: amount, max_tool_calls: count };

  fc.assert(
    fc.property(fc.record(limits, { requiredKeys: [] }), (budget) => {
      expect(parseBudget(showBudget(budget))).toEqual(budget);
    }),
  );
});
