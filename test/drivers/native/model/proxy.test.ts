import { expect, test } from 'vitest';
import { proxyFor } from '../../../../src/profiles/models/proxy.ts';
import { ownLoop } from '../../../kit/model-worker.ts';
import { startProxy } from '../../../kit/proxy.ts';

const SCRIPT = [{ say: 'Done.' }];

test.for([
  ['https://api.example.com', '', true],
  ['https://localhost', '', true],
  ['https://api.example.com', '*', false],
  ['https://api.example.com', 'other.test, Example.com', false],
  ['https://api.example.com', '.example.com', false],
  ['https://api.example.com', '*.example.com', false],
  ['https://badexample.com', 'example.com', true],
  ['https://api.example.com', 'api.example.com:443', false],
  ['https://api.example.com:8443', 'api.example.com:443', true],
  ['https://10.1.2.3', '10.0.0.0/8', false],
  ['https://11.1.2.3', '10.0.0.0/8,10.0.0.0/999,10.0.0.0/', true],
  ['https://[::1]:8000', '::1', false],
  ['https://[::1]:8000', '[::1]', false],
] as const)('%s with NO_PROXY=%s goes through the proxy: %s', ([url, NO_PROXY, isProxied]) => {
  expect(proxyFor(new URL(url), { HTTPS_PROXY: 'proxy:3128', NO_PROXY })).toBe(isProxied ? 'http://proxy:3128' : null);
});

test('a proxy of another kind is refused, without its password', () => {
  expect(() => proxyFor(new URL('https://a.test'), { https_proxy: 'socks5://me:secret@proxy' })).toThrow(
    /^https_proxy must be the URL of an http:\/\/ or https:\/\/ proxy$/,
  );
});

test('a plain request goes to HTTP_PROXY whole, with its login', async () => {
  const proxy = await startProxy('me:p@ss');
  const worker = await ownLoop(SCRIPT, { userEnv: { HTTP_PROXY: `http://me:p%40ss@${proxy.host}` } });

  expect((await worker.turn()).result.answer).toBe('Done.');
  expect(proxy.asked).toEqual([expect.stringMatching(/^POST http:\/\/127\.0\.0\.1:\d+\/api\/paas\/v4\/chat/)]);
});

test.for(['http', 'https'])(
  'a proxy that refuses the login for %s is named, and its password is not',
  async (scheme) => {
    const proxy = await startProxy('me:right');
    const userEnv = {
      [`${scheme}_proxy`]: `http://me:wrong@${proxy.host}`,
      ZAI_BASE_URL: `${scheme}://${proxy.host}/v1`,
    };

    const { error } = (await (await ownLoop(SCRIPT, { userEnv })).turn()).result;

    expect(error).toContain(`through the proxy http://${proxy.host} answered 407`);
    expect(error).not.toContain('wrong');
    expect(proxy.asked).toHaveLength(1);
  },
);

test('a turn can be cancelled while the proxy keeps it waiting for a tunnel', async () => {
  const proxy = await startProxy();
  const worker = await ownLoop(SCRIPT, {
    userEnv: { HTTPS_PROXY: proxy.host, ZAI_BASE_URL: `https://${proxy.host}/v1` },
  });
  proxy.server.removeAllListeners('connect').on('connect', () => worker.driver.cancel());

  expect((await worker.turn()).result.reason).toBe('cancelled');
});
