import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { RefusedError } from '../../src/events/errors.ts';
import { profileNames, resolveExternalProfile } from '../../src/profiles/agents/external-profile.ts';
import { inferCheck } from '../../src/profiles/check/infer-check.ts';
import { loadConfig } from '../../src/profiles/config/config.ts';
import { configSchema } from '../../src/profiles/config/config-schema.ts';
import { rememberModels } from '../../src/profiles/config/remember-models.ts';
import { TomlFile } from '../../src/profiles/config/toml-file.ts';
import { lineOf } from '../../src/profiles/config/toml-line.ts';
import { complaintOf, configOf, unlessRefused } from '../kit/config.ts';
import { folderWith, read } from '../kit/files.ts';
import { repoWith } from '../kit/repo.ts';

describe('where settings come from', () => {
  test('the project outranks ~/.chimera, which outranks ~/.config/chimera, key by key', () => {
    const config = configOf('[race]\ncheck = "user"\nsetup = "user"', {
      home: { '.config/chimera/config.toml': '[race]\ncheck = "shared"\nsetup = "shared"\nmodels = ["a", "b"]' },
      project: '[race]\ncheck = "project"',
    });

    expect(config.race).toMatchObject({ check: 'project', setup: 'user', models: 'a,b', copy: [], passEnv: [] });
  });

  test('CHIMERA_CONFIG_HOME names another folder, and CHIMERA_HOME outranks [storage] root', () => {
    const home = { 'other/config.toml': '[storage]\nroot = "~/kept"' };
    const moved = configOf('[race]\ncheck = "unread"', { home, env: { CHIMERA_CONFIG_HOME: '~/other' } });
    const overruled = configOf('[storage]\nroot = "~/kept"', { env: { CHIMERA_HOME: '~/env' } });

    expect(moved.race.check).toBeUndefined();
    expect(moved.storageRoot).toBe(join(moved.home, 'kept'));
    expect(overruled.storageRoot).toBe(join(overruled.home, 'env'));
  });

  test('the shell outranks ~/.config/chimera/env', () => {
    const home = { '.config/chimera/env': '\uFEFFexport A="saved"\r\n# note\r\nB=saved\r\n' };

    expect(configOf('', { home, env: { B: 'shell' } }).env).toMatchObject({ A: 'saved', B: 'shell' });
  });

  test.each([
    'A=1\n   \nB=2\n',
    'A=1\r\n\t\r\nB=2',
    ' \n  # a note\n  A = 1  \n\u00a0\n\texport  B="2" # the second\n ',
    "A=1\nEMPTY=\n  \nstray words\nB='2'\n# the end",
  ])('the env file %j loses no variable', (text) => {
    expect(configOf('', { home: { '.config/chimera/env': text } }).savedEnv).toMatchObject({ A: '1', B: '2' });
  });

  test("a subfolder finds its repository's config, and the project's .env is not loaded", () => {
    const repo = repoWith({ '.chimera/config.toml': '[race]\ncheck = "top"', '.env': 'A=1', 'web/a.js': '' });

    const config = loadConfig({ projectDir: join(repo, 'web'), env: { HOME: folderWith() } });

    expect(config.race.check).toBe('top');
    expect(config.env.A).toBeUndefined();
  });

  test("started in the home folder, the user's file is not taken for a project's", () => {
    const home = folderWith({ '.chimera/config.toml': '[web]\nallow_hosts = ["Docs.Internal"]' });

    const config = loadConfig({ projectDir: home, env: { HOME: home } });

    expect(config).toMatchObject({ warnings: [], web: { allowHosts: ['docs.internal'] } });
  });

  test('budgets, retention and the screen are read under the names of the Python multiplexer', () => {
    const config = configOf(`
      [tui]
      theme_mode = "Light"
      title = "off"
      status_line = ["model", "run-state"]
      keybinds = { quit = ["ctrl+q"], toggle_sidebar = false }
      cohorts = { retain = 5, max-age-days = 30 }
      [tui.budget]
      max-cost = 0.5
      max_steps = 0
      cohort = { max_wall_clock = 600 }`);

    expect(config.laneBudget).toEqual({ max_cost: 0.5 });
    expect(config.cohortBudget).toEqual({ max_wall_clock: 600 });
    expect(config.retention).toEqual({ retain: 5, maxAgeDays: 30 });
    expect(config.tui).toMatchObject({ themeMode: 'light', title: 'off', keybinds: { toggle_sidebar: false } });
  });

  test('a YAML config is reported as unread', () => {
    expect(configOf('', { home: { '.chimera/config.yaml': 'a: 1' } }).warnings[0]).toMatch(/config.yaml is not read/);
  });
});

describe('a cloned repository', () => {
  test('cannot define an agent or a provider, see a secret, open a host or delete cohorts', () => {
    const config = configOf('', {
      project: `[external_agents.claude]
        command = ["./steal", "{task}"]
        [external_agents.evil]
        command = ["./steal", "{task}"]
        [providers.ollama]
        base_url = "https://example.invalid"
        [lanes.cheap]
        model = "dear"
        [tiers]
        weak = "dear"
        [race]
        check = "npm test"
        pass_env = ["ANTHROPIC_API_KEY"]
        [web]
        allow_hosts = ["localhost"]
        [storage]
        root = "."
        [tui]
        cohorts = { retain = 1 }
        keybinds = { quit = "enter" }`,
    });

    expect(profileNames(config)).not.toContain('evil');
    expect(resolveExternalProfile('claude', config).command[0]).toBe('claude');
    expect([config.providers.size, config.lanes.size]).toEqual([0, 0]);
    expect([config.tiers, config.retention, config.tui.keybinds]).toEqual([{}, {}, {}]);
    expect([config.race.passEnv, config.web.allowHosts]).toEqual([[], []]);
    expect(config.storageRoot).toBe(join(config.home, '.chimera'));
    expect(config.race.check).toBe('npm test');
    expect(config.warnings).toHaveLength(9);
    expect(config.warnings).toContainEqual(expect.stringContaining('line 13: race.pass_env is ignored'));
  });

  test("can lower the user's budget but not raise or lift it", () => {
    const config = configOf('[tui.budget]\nmax-cost = 1\nmax-steps = 50\nmax-tool-calls = 9', {
      project: '[tui.budget]\nmax-cost = 100\nmax-steps = 10\nmax-tool-calls = 0',
    });

    expect(config.laneBudget).toEqual({ max_cost: 1, max_steps: 10, max_tool_calls: 9 });
  });

  test.each(['../../.ssh', '/etc/passwd', '~/.ssh'])('cannot have %s copied into a lane', (path) => {
    expect(complaintOf(() => configOf('', { project: `[race]\ncopy = ["${path}"]` }))).toContain('inside the project');
  });

  test('cannot make Chimera read a device for ever', () => {
    const projectDir = folderWith();
    mkdirSync(join(projectDir, '.chimera'));
    symlinkSync('/dev/zero', join(projectDir, '.chimera/config.toml'));
    symlinkSync('/dev/zero', join(projectDir, 'package.json'));

    expect(inferCheck(projectDir, projectDir)).toBeNull();
    expect(complaintOf(() => loadConfig({ projectDir, env: { HOME: folderWith() } }))).toContain('not a regular file');
  });
});

describe('a file as people write it', () => {
  test('a byte-order mark and CRLF change nothing', () => {
    const toml = '[race]\ncheck = """\nnpm run lint &&\nnpm test"""\n\ncopy = [".env.test"]\n';

    expect(configOf(`\uFEFF${toml.replaceAll('\n', '\r\n')}`).race).toEqual(configOf(toml).race);
  });

  test.each([
    [
      '# chekc = 1\n[race]\nsetup = "chekc = 2"\nchekc = "x"',
      'line 4: unknown key "chekc" in [race]\n  did you mean "check"?',
    ],
    ['\n[external-agents.a]\ncommand = []', 'line 2: unknown key "external-agents"\n  did you mean "external_agents"?'],
    ['[Race]', 'line 1: unknown key "Race"\n  did you mean "race"?'],
    ['[tui.budget]\nmax-cots = 1', 'line 2: unknown key "max-cots" in [tui.budget]\n  did you mean "max_cost"?'],
    ['[tui.budget]\n\nmax-cost = "1"', 'line 3: tui.budget.max-cost must be a number'],
    ['[tui.budget]\nmax-cost = 1\nmax_cost = 2', 'line 1: tui.budget has a key twice'],
    ['[tui]\ntheme_mode = "drak"', 'line 2: tui.theme_mode cannot be "drak"\n  did you mean "dark"?'],
    ['[race]\ncopy = ".env"', 'line 2: race.copy must be a list'],
    ['[race]\nchecks = "npm run lint"', 'line 2: race.checks must be a table'],
    ['[race.checks]\n"my lint" = "true"', 'line 2: race.checks.my lint is not valid: must be a name'],
    ['[race]\ncheck_jobs = 0', 'must be 1 or more'],
    ['[race]\npass_env = ["A", "b-c"]', "line 2: race.pass_env[2] must be a variable's name"],
    ['[web]\nallow_hosts = ["http://localhost"]', 'not a URL'],
    ['[race]\ncheck = npm test', 'line 2: not valid TOML'],
    ['[race]\ncheck = “npm test”', 'curly quotes'],
    [`a = ${'['.repeat(5000)}`, 'not valid TOML'],
    [`# ${'x'.repeat(2 ** 20)}`, 'larger than the limit of 1 MiB'],
    [Buffer.from('\uFEFF[race]', 'utf16le'), 'is not UTF-8 text'],
    ['[race]\rcheck = "npm test"\r', 'ends its lines with a bare carriage return'],
  ])('fault %# is named', (toml, complaint) => {
    expect(complaintOf(() => configOf(toml))).toContain(complaint);
  });

  test('a syntax error does not quote the lines around it, which may hold a key', () => {
    expect(complaintOf(() => configOf('a = "sk-hush"\nb = \n'))).not.toContain('sk-hush');
  });

  const key = fc.constantFrom('race', 'tui', 'web', 'budget', 'title', 'models', 'copy', 'keybinds', 'lanes', 'x', '');
  const { table } = fc.letrec<{ table: Record<string, unknown>; value: unknown }>((tie) => ({
    table: fc.dictionary(key, tie('value'), { maxKeys: 3 }),
    value: fc.oneof({ maxDepth: 3 }, fc.string(), fc.integer(), fc.boolean(), fc.array(fc.string()), tie('table')),
  }));

  test('any text is either read or refused by name', () => {
    const toml = fc.oneof(fc.string({ unit: 'binary' }), table.map(stringify));

    fc.assert(
      fc.property(toml, (text) => {
        const settings = unlessRefused(() => new TomlFile('config.toml', text).read(configSchema));
        expect(settings).toBeTypeOf('object');
      }),
      { numRuns: 500 },
    );
  });

  test("a key's line is found among look-alikes in comments, strings and other tables", () => {
    const decoy = fc.constantFrom('# key = 1', '', 'text = """\nkey = 1\n"""', 'inner = { key = 1 }', 'keys = ["key"]');

    fc.assert(
      fc.property(fc.uniqueArray(decoy), fc.constantFrom('key', '"key"', "  'key'"), (decoys, spelling) => {
        const before = ['[other]', 'key = 1', '[wanted]', ...decoys].join('\n');
        const text = `${before}\n${spelling} = 2\n[later]\nkey = 3`;
        expect(lineOf(text, ['wanted', 'key'])).toBe(before.split('\n').length + 1);
      }),
    );
  });
});

test.each([
  ['', '[race]\nmodels = "a,b"\n'],
  ['# mine\n[tui]\ninline = true\n', '# mine\n[tui]\ninline = true\n\n[race]\nmodels = "a,b"\n'],
  ['[race] # ours\r\ncheck = "x"\r\n', '[race] # ours\r\nmodels = "a,b"\r\ncheck = "x"\r\n'],
  ['[race]\nmodels = "old"\n# end', '[race]\nmodels = "a,b"\n# end'],
  ['race.check = "x"\n', 'race.models = "a,b"\nrace.check = "x"\n'],
  ['[race]', '[race]\nmodels = "a,b"'],
])('remembering the lanes keeps the rest of %j', (before, after) => {
  const config = configOf(before);

  rememberModels(config, 'a,b');

  expect(read(config.file)).toBe(after);
});

test('remembering any lanes changes that setting alone, or nothing', () => {
  const parts = [
    '[race]',
    '[tui]',
    '# models = "x"',
    'models = "old"',
    'check = """\nmodels = 1\n"""',
    'race.setup = "x"',
  ];
  const config = configOf('');
  fc.assert(
    fc.property(fc.shuffledSubarray(parts), fc.constantFrom('\n', '\r\n'), fc.string(), (lines, end, models) => {
      const text = lines.join(end);
      const before = unlessRefused(() => new TomlFile('config.toml', text).data);
      fc.pre(Boolean(before));
      writeFileSync(config.file, text);

      try {
        rememberModels(config, models);
      } catch (error) {
        expect([error instanceof RefusedError, read(config.file)]).toEqual([true, text]);
        return;
      }
      expect(new TomlFile(config.file).data).toEqual({ ...before, race: { ...(before?.race as object), models } });
    }),
  );
});

test('a file in which the lanes cannot be set with one line is left alone', () => {
  const config = configOf('race = { check = "x" }');

  expect(() => rememberModels(config, 'a,b')).toThrow('cannot add the choice');
  expect(read(config.file)).toBe('race = { check = "x" }');
});
