import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allowlisted, userEnvironment, withoutSecrets } from '../../src/process/environment.ts';
import { findProgram } from '../../src/process/find-program.ts';
import { secretMasker } from '../../src/process/mask.ts';
import { folderWith } from '../kit/files.ts';

const ENV = { PATH: '/bin', EDITOR: 'vi', npm_token: 'a', DB_PASSWD: 'b', OPENAI_API_KEY: 'c' };

test("a child gets neither Chimera's own token nor a way back to the user's repository", () => {
  const env = { ...ENV, CHIMERA_SERVER_TOKEN: 'x', GIT_DIR: '/project/.git', GIT_INDEX_FILE: '/project/.git/index' };

  expect(userEnvironment(env)).toEqual(ENV);
});

test('secrets are known by name, in any letter case, and only the named ones go back', () => {
  expect(withoutSecrets(ENV, ['OPENAI_API_KEY'])).toEqual({ PATH: '/bin', EDITOR: 'vi', OPENAI_API_KEY: 'c' });
});

test('an allowlist lets through its own names and the basic ones', () => {
  expect(allowlisted(ENV, ['npm_token', 'UNSET'])).toEqual({ PATH: '/bin', npm_token: 'a' });
});

test('masking hides whole secrets, and leaves settings that only have a secret name', () => {
  const store = folderWith();
  const env = {
    A_TOKEN: 'sk-short-1',
    B_TOKEN: 'sk-short-1-longer\n',
    LAB: 'lab-key-value',
    MAX_OUTPUT_TOKENS: '100000000',
    PASSWORD_STORE_DIR: store,
  };

  const masked = secretMasker(env, ['LAB'])(`sk-short-1-longer sk-short-1 lab-key-value 100000000 ${store}`);

  expect(masked).toBe(`[masked] [masked] [masked] 100000000 ${store}`);
});

test('a secret of several lines is masked in a patch, and one beyond ASCII among bytes', () => {
  const mask = secretMasker({ PRIVATE_KEY: 'first line\nsecond line', PASSWORD: 'pässwörd' });

  expect(mask('+first line\n+second line\n')).toBe('+[masked]\n');
  expect(mask(Buffer.from('pässwörd').toString('latin1'))).toBe('[masked]');
});

test('masked JSON is still JSON, whatever the secret holds', () => {
  const middle = fc.string({ unit: fc.constantFrom('"', '\\', '\n', '$&', 'é', 'x'), minLength: 4 });
  fc.assert(
    fc.property(middle, (text) => {
      const secret = `sk-${text}-end`;
      const line = JSON.stringify({ said: `key: ${secret}.`, nested: JSON.stringify([secret]) });

      expect(JSON.parse(secretMasker({ MY_SECRET: secret })(line))).toEqual({
        said: 'key: [masked].',
        nested: '["[masked]"]',
      });
    }),
  );
});

test('a program is an executable file on PATH', () => {
  const first = folderWith({ tool: '', 'other/file': '' });
  const second = folderWith({ tool: '' });
  chmodSync(join(second, 'tool'), 0o755);
  const env = { PATH: `${first}:${second}` };

  expect(findProgram('tool', env)).toBe(join(second, 'tool'));
  expect(findProgram(join(second, 'tool'), {})).toBe(join(second, 'tool'));
  expect(findProgram('other', env)).toBeNull();
});
