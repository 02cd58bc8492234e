import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, read } from '../kit/files.ts';
import { startModel } from '../kit/model-server.ts';
import { needs } from '../kit/needs.ts';
import { startProxy } from '../kit/proxy.ts';
import { storyWith } from '../kit/story.ts';

const NEW_CERTIFICATE = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=model
  -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem`;

test('the own loop reaches its model over TLS and through HTTPS_PROXY, and sends no key to a server that it cannot trust', async (context) => {
  needs(context, 'openssl');
  const dir = folderWith();
  await execa('openssl', NEW_CERTIFICATE.split(/\s+/), { cwd: dir });
  const model = await startModel({ '*': [{ write: { path: 'hello.txt', content: 'hi' } }, { say: 'done' }] });
  const front = createServer({ key: read(dir, 'key.pem'), cert: read(dir, 'cert.pem') }, (socket) =>
    pipeline(socket, connect(Number(new URL(model.url).port), '127.0.0.1'), socket, () => {}),
  );
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void front.close());
  onTestFinished(() => model.close());
  const ZAI_BASE_URL = `https://127.0.0.1:${(front.address() as AddressInfo).port}/v1`;
  const { report } = storyWith({}, { env: { ZAI_BASE_URL, ZAI_API_KEY: 'the-key' } });
  const race = ['code', '--models', 'glm-5.2', 'write hello.txt'];

  const [distrusting] = (await report(race)).lanes;
  expect(distrusting).toMatchObject({ error: expect.stringContaining('NODE_EXTRA_CA_CERTS'), notes: [] });
  expect(model.requests).toEqual([]);

  const proxy = await startProxy();
  const env = { NODE_EXTRA_CA_CERTS: join(dir, 'cert.pem'), HTTPS_PROXY: `http://${proxy.host}` };
  const [trusting] = (await report(race, { env })).lanes;
  expect(new Set(proxy.asked)).toEqual(new Set([`CONNECT ${new URL(ZAI_BASE_URL).host}`]));
  expect(trusting).toMatchObject({ error: null, reason: 'completed', files: ['hello.txt'] });
});
