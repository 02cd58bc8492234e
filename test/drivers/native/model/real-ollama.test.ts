import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../../../kit/files.ts';
import { tinyModel } from '../../../kit/model/tiny-gguf.ts';
import { startModel } from '../../../kit/model-server.ts';
import { ownLoop, type Worker, type WorkerSetup } from '../../../kit/model-worker.ts';
import { needs } from '../../../kit/needs.ts';

const CALL = '<call>{"name":"read_file","arguments":{"path":"a.txt"}}';
/** A tool's result ends in the mark that makes the model answer. Ollama learns the form of a call from this too. */
const TEMPLATE = `{{ if .Tools }}{{ len .Tools }} tools{{ end }}{{ range .Messages }}{{ .Content }}
{{- if .ToolCalls }}<call>{{ range .ToolCalls }}{"name":"{{ .Function.Name }}","arguments":{{ .Function.Arguments }}}{{ end }}{{ end }}
{{- if eq .Role "tool" }}!{{ else }}.{{ end }}{{ end }}`;

async function startOllama(): Promise<string> {
  const { url, close } = await startModel();
  await close();
  const env = { PATH: process.env.PATH, HOME: folderWith(), OLLAMA_HOST: url, OLLAMA_NO_CLOUD: '1' };
  const server = execa('ollama', ['serve'], { env, extendEnv: false, reject: false, stdio: 'ignore' });
  onTestFinished(async () => {
    server.kill();
    await server;
  });
  await expect.poll(async () => (await fetch(url)).ok, { timeout: 60_000 }).toBe(true);

  const post = async (path: string, body: BodyInit): Promise<void> => {
    const response = await fetch(`${url}/api/${path}`, { method: 'POST', body });
    expect(response.ok, await response.text()).toBe(true);
  };
  const weights = new Uint8Array(tinyModel(CALL, 'Done.'));
  const digest = `sha256:${createHash('sha256').update(weights).digest('hex')}`;
  await post(`blobs/${digest}`, weights);
  const model = { model: 'tiny', files: { 'tiny.gguf': digest }, template: TEMPLATE, parameters: { num_thread: 1 } };
  await post('create', JSON.stringify({ ...model, stream: false }));
  return url;
}

test('the own loop works with the real Ollama server', { timeout: 300_000 }, async (context) => {
  needs(context, 'ollama');
  const OLLAMA_HOST = await startOllama();
  const workerOn = (model: string, setup: WorkerSetup = {}): Promise<Worker> =>
    ownLoop([], { model, files: { 'a.txt': 'alpha\n' }, userEnv: { OLLAMA_HOST }, ...setup });

  const worker = await workerOn('ollama/tiny[8k]', { effort: 'high' });
  const { result, outcomes, notes } = await worker.turn();
  expect(result, result.error ?? '').toMatchObject({ reason: 'completed', answer: 'Done.', turnCount: 2 });
  expect(result.usage?.input_tokens).toBeGreaterThan(1000);
  expect(outcomes).toMatchObject([{ output: '1\talpha' }]);
  expect(notes.join()).toContain('going on at its usual effort');

  const images = [{ name: 'a.png', path: join(worker.dir, 'a.txt'), mediaType: 'image/png' as const }];
  const shown: unknown[] = [];
  for await (const { data } of worker.driver.send('look', undefined, { images })) shown.push(data);
  expect(shown).toContainEqual(expect.stringContaining('tiny cannot see images'));
  expect(shown.at(-1)).toMatchObject({ reason: 'completed' });

  const tooLong = await (await workerOn('ollama/tiny[8k]')).turn('word '.repeat(3000));
  expect(tooLong.result.error).toContain('shorten the task');

  const missing = await (await workerOn('ollama/tinny')).turn();
  expect(missing.result.error).toMatch(/ollama pull tinny.*it offers: tiny:latest/s);
});
