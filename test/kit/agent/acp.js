import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { agent, attempt, hear, home, perform, printJson } from './steps.js';

const OPTIONS = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ kind, optionId: kind, name: kind }));
const pending = new Map();
let nextId = 0;
let sessionId;
let cancel;

const send = (message) => printJson({ jsonrpc: '2.0', ...message });
const update = (body) => send({ method: 'session/update', params: { sessionId, update: body } });
const chunk = (sessionUpdate, text) =>
  update({ sessionUpdate, content: { type: 'text', text }, messageId: `${nextId++}` });
/** A session's file holds what it has cost so far. */
const sessionFile = () => join(home, `session-${sessionId}`);

function ask(method, params) {
  const id = nextId++;
  send({ id, method, params: { sessionId, ...params } });
  return new Promise((resolve) => pending.set(id, resolve));
}

async function writeThroughClient({ file_path: path, content }) {
  const { error } = await ask('fs/write_text_file', { path, content });
  if (error) throw new Error(error.message);
}

async function call({ name, kind, input, run }) {
  const toolCall = { toolCallId: `call_${nextId++}`, kind, title: input.command ?? `${name} ${input.file_path}` };
  const diffs = [];
  if (kind === 'edit') {
    const oldText = existsSync(input.file_path) ? readFileSync(input.file_path, 'utf8') : null;
    diffs.push({ type: 'diff', path: input.file_path, oldText, newText: input.content });
  }
  update({ sessionUpdate: 'tool_call', ...toolCall, status: 'pending', rawInput: input, content: diffs });
  const { ok, output } = await attempt(async () => {
    const { result } = await ask('session/request_permission', { toolCall, options: OPTIONS });
    if (result.outcome.optionId !== 'allow_once') throw new Error('not allowed');
    return kind === 'edit' ? writeThroughClient(input) : run();
  });
  const content = [{ type: 'content', content: { type: 'text', text: output } }];
  update({ sessionUpdate: 'tool_call_update', ...toolCall, status: ok ? 'completed' : 'failed', content });
}

const voice = {
  think: (text) => chunk('agent_thought_chunk', text),
  say: (text) => chunk('agent_message_chunk', text),
  call,
  async end({ announce, request, refuse }) {
    if (announce) update(announce);
    if (refuse) throw refuse;
    if (!request) return;
    const { result, error } = await ask(request.method, request.params);
    voice.say(JSON.stringify(result ?? error));
  },
};

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentInfo: { name: 'stand-in', version: '1.0.0' },
    agentCapabilities: {
      loadSession: agent.loadSession ?? true,
      sessionCapabilities: { resume: agent.resume ? {} : null },
    },
    _meta: { steering: { supported: agent.steering ?? false } },
  }),
  'session/new'() {
    sessionId = `s${process.pid}`;
    writeFileSync(sessionFile(), '0');
    return { sessionId, models: { currentModelId: 'stand-in' }, configOptions: agent.configOptions };
  },
  'session/set_config_option'({ configId, value }) {
    const option = agent.configOptions.find(({ id }) => id === configId);
    if (!option.options.some((offered) => offered.value === value)) throw { code: -32602, message: 'Invalid params' };
    option.currentValue = value;
    return { configOptions: agent.configOptions };
  },
  'session/resume'(params) {
    sessionId = params.sessionId;
    if (!existsSync(sessionFile())) throw { code: -32002, message: 'Resource not found' };
    return {};
  },
  'session/load'(params) {
    methods['session/resume'](params);
    voice.say('(replayed)');
    return {};
  },
  async 'session/prompt'({ prompt }) {
    cancel = new AbortController();
    const steps = await perform(prompt[0].text, voice, cancel.signal).catch((error) => {
      if (!cancel.signal.aborted) throw error;
    });
    if (agent.costUsd !== null) {
      const amount = Number(readFileSync(sessionFile(), 'utf8')) + agent.costUsd;
      writeFileSync(sessionFile(), String(amount));
      update({ sessionUpdate: 'usage_update', used: 110, size: 1000, cost: { amount, currency: 'USD' } });
    }
    if (cancel.signal.aborted) return { stopReason: 'cancelled' };
    return { stopReason: 'end_turn', usage: { inputTokens: 100 * steps, outputTokens: 10 * steps } };
  },
  'session/cancel': () => cancel?.abort(),
  '_session/steering'({ prompt }) {
    voice.say(`steered: ${prompt[0].text}`);
    return { outcome: 'injected' };
  },
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, ...reply } = JSON.parse(line);
  if (!method) return pending.get(id)(reply);
  hear(method, params);
  try {
    const result = await methods[method](params);
    if (id !== undefined) send({ id, result });
  } catch ({ code = -32603, message, data }) {
    send({ id, error: { code, message, data } });
  }
});
