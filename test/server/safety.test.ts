import { once } from 'node:events';
import { get, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { agentsConfig, standIn } from '../kit/agents.ts';
import { folderWith } from '../kit/files.ts';
import { type Served, serve, TOKEN } from '../kit/server.ts';
import { newUser } from '../kit/user.ts';

const agent = standIn([{ say: 'hello' }]);
const user = newUser({ config: agentsConfig({ agent }) });
const folder = folderWith();
let server: Served;

beforeAll(async () => {
  server = await serve(user, folder);
});
afterAll(() => server.stop());

/** fetch would not send another Host. */
async function statusWith(headers: Record<string, string>, path = '/api/health'): Promise<number> {
  const [response] = await once(get(server.origin, { path, headers }), 'response');
  return response.resume().statusCode;
}

test('every route but health needs the token', async () => {
  const { paths } = await server.get('openapi.json');
  const routes = Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => ({ path, method })),
  );
  const answered: string[] = [];

  for (const { path, method } of [...routes, { path: '/api/unknown', method: 'get' }]) {
    for (const Authorization of ['', 'Bearer ', `Bearer ${TOKEN}x`, `Bearer ${TOKEN.slice(0, -1)}`, TOKEN]) {
      const { status } = await fetch(server.origin + path, { method, headers: { Authorization } });
      if (status !== 401) answered.push(path);
    }
  }

  expect(routes.length).toBeGreaterThan(20);
  expect(new Set(answered)).toEqual(new Set(['/api/health']));
  expect(await (await fetch(`${server.origin}/api/health`)).json()).toEqual({ status: 'ok', sessions: 0 });
});

test('a foreign Host or Origin is refused, for the page too and whatever the token', async () => {
  const Authorization = `Bearer ${TOKEN}`;

  expect(await statusWith({ Host: 'site.invalid', Authorization })).toBe(403);
  expect(await statusWith({ Host: 'localhost.site.invalid' }, '/')).toBe(403);
  for (const Origin of ['http://site.invalid', 'null', 'http://127.0.0.1:1']) {
    expect(await statusWith({ Origin, Authorization }, '/api/doctor')).toBe(403);
  }
  expect(await statusWith({ Origin: server.origin })).toBe(200);
  expect(await statusWith({ Host: 'LOCALHOST:9000', Origin: 'http://localhost:9000' })).toBe(200);
});

test('the page comes under a strict policy, and no file beside it can be reached', async () => {
  const policy = (await fetch(server.origin)).headers.get('Content-Security-Policy');

  expect(policy).toContain("default-src 'none'; script-src 'self';");
  expect(policy).toContain("frame-ancestors 'none'");
  expect(policy).toContain("connect-src 'self';");
  expect(policy).toContain("require-trusted-types-for 'script'");
  expect(policy).not.toContain('unsafe');
  for (const path of ['/../cli.mjs', '/%2e%2e/cli.mjs', '/..%2fcli.mjs']) {
    expect(await statusWith({}, path)).toBeOneOf([400, 404]);
  }
});

test('a body over the limit is refused, with or without a stated length', async () => {
  const body = JSON.stringify({ message: 'x'.repeat(2.1 * 1024 * 1024) });
  const send = (content: BodyInit): Promise<Response> =>
    fetch(`${server.origin}/api/code/turn`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${TOKEN}` },
      body: content,
      duplex: 'half',
    } as RequestInit);

  expect((await send(body)).status).toBe(413);
  expect(await (await send(new Blob([body]).stream())).json()).toEqual({ detail: 'the body is larger than 2 MiB' });
});

test('a body under the limit needs no stated length', async () => {
  const sending = request(`${server.origin}/api/code/roles`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${TOKEN}`, 'Transfer-Encoding': 'chunked' },
  });

  const [response] = await once(sending.end('{"profile": "max"}'), 'response');

  expect(await json(response)).toMatchObject({ fuse_review: true });
});

test.for([
  [{ message: undefined }, 422, 'message: required'],
  [{ message: ' \n' }, 422, 'message: is empty'],
  [{ max_usd: 0 }, 422, 'max_usd'],
  [{ posture: { reach: 'everywhere' } }, 422, 'posture.reach'],
  [{ mesage: 'x' }, 422, 'mesage: no such field'],
  [{ session_id: '../elsewhere' }, 422, 'session_id'],
  [{ attachments: ['a.png'] }, 422, 'attachments'],
  [{ workspace: 'missing' }, 400, 'workspace: there is no folder'],
  [{}, 400, 'ANTHROPIC_API_KEY'],
  [{ provider: 'agnet' }, 400, 'unknown profile "agnet"'],
  [{ provider: 'claude' }, 400, 'claude-agent-acp'],
  [{ provider: 'custom' }, 400, 'provider_command: required'],
  [{ provider: 'custom', provider_command: 'no-such-agent --acp' }, 400, 'no-such-agent'],
  [{ provider_command: 'agent' }, 400, 'provider_command: only for'],
  [{ provider: 'agent', fuse: true, max_steps: 3 }, 400, 'max_steps, fuse: only for the own loop'],
  [{ provider: 'agent', allow_tools: [] }, 400, 'allow_tools: only for the own loop'],
  [{ provider: 'agent', posture: { reach: 'read_only' } }, 400, 'posture:'],
  [{ provider: 'agent', write_region: ['src/*'] }, 400, 'write_region cannot hold'],
  [{ fusion_judge: 'glm-5.2' }, 400, 'fusion_judge: only with'],
] as const)('the turn %j is refused with %i and "%s"', async ([fields, status, detail]) => {
  const response = await server.request('POST', 'code/turn', { message: 'go', ...fields });

  expect(await response.json()).toEqual({ detail: expect.stringContaining(detail) });
  expect(response.status).toBe(status);
  expect(await server.get('code/sessions')).toEqual([]);
});

test('the OpenAPI document has every field and limit that a turn is validated by', async () => {
  const { post } = (await server.get('openapi.json')).paths['/api/code/turn'];
  const { required, properties } = post.requestBody.content['application/json'].schema;
  const fields = `message stream fuse repo_map explorer attachments session_id workspace model open_file provider
    provider_command max_steps max_usd context_budget allow_tools deny_tools write_region posture profile roles
    fusion_panel fusion_judge fusion_synthesizer`;

  expect(required).toEqual(['message']);
  expect(Object.keys(properties).sort()).toEqual(fields.split(/\s+/).sort());
  expect(properties.max_usd.anyOf[0]).toEqual({ type: 'number', exclusiveMinimum: 0 });
  expect(post.responses[200].content['text/event-stream']['x-events'].verified.required).toContain('revert_token');
});

test('a token that the user chose is not printed, and reaches no agent', async () => {
  await server.turn({ message: 'go', provider: 'agent' });

  expect(server.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(JSON.stringify(agent.heard('start'))).toContain(user.home);
  expect(JSON.stringify(agent.heard())).not.toContain(TOKEN);
});

test('a server with no token makes one, and the limits of its environment keep external agents out', async () => {
  const limited = await serve(user, folder, { CHIMERA_REACH: 'read_only' });

  const refusal = await limited.post('code/turn', { message: 'go', provider: 'agent' });
  const posture = await limited.post('code/posture', { reach: 'workspace_shell' });
  await limited.stop();

  expect(limited.address).toMatch(/\/#token=[0-9a-f]{48}$/);
  expect(refusal.detail).toContain('CHIMERA_REACH');
  expect(posture).toMatchObject({ writes: 'nothing', shell: 'none', workspace: folder });
});

test('a port that is in use is a usage error', async () => {
  const { exitCode, stderr } = await user.run(folder, ['app', '--port', new URL(server.origin).port]);

  expect(stderr).toContain('it is in use');
  expect(exitCode).toBe(2);
});
