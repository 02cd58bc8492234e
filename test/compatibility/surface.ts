// Uses a program from outside, and lists what a script written against it may rely on.

import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { execa } from 'execa';
import { folderWith, read } from '../kit/files.ts';
import type { Sent, Served } from '../kit/server.ts';
import { routeFacts } from './openapi-facts.ts';
import { withServer } from './shown.ts';
import { filesIn } from './storage.ts';
import { CHECK, LANES, type World } from './world.ts';

export interface Surface {
  /** By subject. A later release may add facts, and keeps every one. */
  facts: Record<string, string[]>;
  /** The names of events as they came. A later release may put others between them. */
  orders: Record<string, string[]>;
}

interface EngineEvent {
  type: string;
  lane?: string | null;
}

/** A lane sends these when it notices a change, so their place among the others depends on timing. */
const UNORDERED = ['progress', 'session'];

const TASK = 'halve a number [mock:halve]';

/** Every field below `value`, and its type. A null says only that the field is there. */
function shapeOf(value: unknown, path = ''): string[] {
  if (value === null) return [path];
  if (Array.isArray(value)) return [path, `${path}: array`, ...value.flatMap((item) => shapeOf(item, `${path}[]`))];
  if (typeof value !== 'object') return [path, `${path}: ${typeof value}`];
  return [path, ...Object.entries(value).flatMap(([key, field]) => shapeOf(field, `${path}.${key}`))];
}

const withoutRepeats = (names: string[]): string[] => names.filter((name, at) => name !== names[at - 1]);

class Observer implements Surface {
  readonly facts: Surface['facts'] = {};
  readonly orders: Surface['orders'] = {};

  add(subject: string, facts: string[]): void {
    this.facts[subject] = [...new Set([...(this.facts[subject] ?? []), ...facts])].filter(Boolean).sort();
  }

  shape<T>(subject: string, value: T): T {
    this.add(subject, shapeOf(value));
    return value;
  }

  /** Lanes run side by side, so each has an order of its own. */
  events(subject: string, events: EngineEvent[]): void {
    this.add(
      subject,
      events.flatMap((event) => shapeOf(event, event.type)),
    );
    for (const lane of new Set(events.map((event) => event.lane))) {
      const names = events.filter((event) => event.lane === lane).map(({ type }) => type);
      this.orders[lane ? `${subject}, lane ${lane}` : subject] = withoutRepeats(
        names.filter((name) => !UNORDERED.includes(name)),
      );
    }
  }

  stream(subject: string, sent: Sent[]): Sent[] {
    this.add(subject, [
      `last: ${sent.at(-1)?.event}`,
      ...sent.map(({ event, id }) => `${event} has id: ${Boolean(id)}`),
    ]);
    if (sent.every(({ data }) => 'type' in data)) {
      this.add(
        subject,
        sent.map(({ event, data }) => `${data.type} is sent as ${event}`),
      );
      this.events(
        subject,
        sent.map(({ data }) => data),
      );
    } else {
      this.add(subject, [`first: ${sent[0]?.event}`, ...sent.flatMap(({ event, data }) => shapeOf(data, event))]);
      this.orders[subject] = withoutRepeats(sent.map(({ event }) => event ?? ''));
    }
    return sent;
  }

  /** Follows `path` again from the middle of what it sent. */
  async resume(subject: string, server: Served, path: string, sent: Sent[]): Promise<void> {
    const at = sent.findLastIndex(({ id }, index) => id && index < sent.length / 2);
    const rest = await (await server.follow(path, sent[at]?.id)).rest();
    const same = at >= 0 && isDeepStrictEqual(rest, sent.slice(at + 1));
    this.add(subject, [`Last-Event-ID gives the rest: ${same}`]);
  }
}

/** Commands, aliases, arguments, flags and their choices, as `--help` gives them. */
async function observeCommands(seen: Observer, world: World, words: string[] = []): Promise<void> {
  const help = await world.chimera(world.user.home, ...words, '--help');
  const subject = ['chimera', ...words].join(' ');
  const [, usage = ''] = /^Usage: (.*)/.exec(help) ?? [];
  const names = usage.replace(/ [[<].*/, '').split(/[ |]/);
  const positional = usage.match(/[[<](?!options|command)[^ ]+/g) ?? [];
  const accepts = positional.map((argument, at) => `argument ${at + 1}${argument.includes('...') ? '...' : ''}`);
  const optional = positional.flatMap((argument, at) => (argument[0] === '[' ? `argument ${at + 1} is optional` : []));
  seen.add(subject, [...names.map((name) => `name ${name}`), ...accepts, ...optional]);
  for (const [, flags = '', value = '', text = ''] of help.matchAll(
    /^ {2}(-[\w-]+(?:, -[\w-]+)?)( [[<]\S+)?(.*(?:\n {4}.*)*)/gm,
  )) {
    const takes = value.replace(/[\w-]+/, 'value');
    const choices = /choices:([^)]*)/.exec(text)?.[1]?.match(/"[^"]+"/g) ?? [];
    seen.add(
      subject,
      flags.split(', ').flatMap((flag) => [flag + takes, ...choices.map((choice) => `${flag} ${choice}`)]),
    );
  }
  const listed = help.match(/^(\w+ )?commands.*:(\n .*)+/gim)?.join('\n') ?? '';
  for (const [, name = ''] of listed.matchAll(/^ {2}(?!help)([a-z][\w-]*)(?:\|\w+)?(?: [[<]\S+)* {2}/gm)) {
    if (!words.includes(name)) await observeCommands(seen, world, [...words, name]);
  }
}

async function observeHeadlessRace(seen: Observer, { chimera, projects: { halves } }: World): Promise<void> {
  const json = async (subject: string, ...args: string[]) =>
    seen.shape(subject, JSON.parse(await chimera(halves, ...args, '--json')));
  const lines = await chimera(halves, 'code', '--models', LANES, '--check', CHECK, '--events', TASK);
  seen.events(
    'code --events',
    lines.split('\n').map((line) => JSON.parse(line)),
  );
  const { dir } = await json('report', 'verdict', 'last', '--wrong', 'rounds up');
  await json('land --json', 'land', 'last');
  await json('report', 'cohorts', 'show', 'last');
  await json('cohorts --json', 'cohorts');
  await json('stats --json', 'stats');
  seen.add("a cohort's files", filesIn(dir));
  for (const file of ['manifest.json', 'summary.json', 'lane-B.history.json'])
    seen.shape(file, JSON.parse(read(dir, file)));
  await json('undo --json', 'undo');
}

async function observeLibrary(seen: Observer, { checkout, user, projects }: World): Promise<void> {
  const app = folderWith({
    'app.mjs': `import * as library from 'chimera-lanes';
      const events = [];
      const options = ${JSON.stringify({ task: TASK, models: LANES, check: CHECK })};
      const report = await library.race({ ...options, onEvent: (event) => events.push(structuredClone(event)) });
      const exports = Object.entries(library).map(([name, value]) => name + ': ' + typeof value);
      console.log(JSON.stringify({ exports: [...exports, ...Object.values(library.LoopEventType)], events, report }));`,
  });
  mkdirSync(join(app, 'node_modules'));
  symlinkSync(checkout, join(app, 'node_modules', 'chimera-lanes'));
  const { stdout } = await execa('node', [join(app, 'app.mjs')], {
    cwd: projects.halves,
    env: user.env,
    extendEnv: false,
  });
  const { exports, events, report } = JSON.parse(stdout);
  seen.add('exports', exports);
  seen.events('onEvent', events);
  seen.shape('race()', report);
}

/** Calls a route, and notes its status and the shape of its reply under `subject`. */
function caller(seen: Observer, server: Served) {
  return async (subject: string, path: string, body?: object) => {
    const response = await server.request(subject.split(' ')[0] ?? '', path, body);
    seen.add(subject, [`status ${response.status}`]);
    return seen.shape(subject, await response.json());
  };
}

async function observeServedRace(seen: Observer, server: Served, { projects }: World): Promise<void> {
  const call = caller(seen, server);
  const { id } = await call('POST races', 'races', {
    task: TASK,
    models: LANES,
    check: CHECK,
    workspace: projects.halves,
  });
  const race = `races/${id}`;
  const follow = async (subject: string) => seen.stream(subject, await (await server.follow(`${race}/events`)).rest());
  await seen.resume('race events', server, `${race}/events`, await follow('race events'));
  await follow('race events, replayed');
  await call('GET races', 'races');
  const { evidence } = await call('GET race', race);
  await call('GET changes', `${race}/lanes/B/changes`);
  await call('GET patch', `${race}/lanes/B/patch?path=half.js`);
  await call('POST land, with no winner', `${race}/land`);
  await call('POST dispute', `${race}/disputes/${evidence.disputes[0].id}`, { answer: 'right' });
  const { token } = await call('POST land', `${race}/land`);
  await call('POST revert, of a landing', `code/revert/${token}`);
  await call('POST race turn', `${race}/turns`, { task: 'go on' });
  await (await server.follow(`${race}/events`)).rest();
  await call('POST race cancel', `${race}/cancel`);
  await call('GET race, unknown', 'races/20200101-000000-0000');
}

async function observeConversation(seen: Observer, server: Served): Promise<void> {
  const call = caller(seen, server);
  const session = 'code/sessions/chat';
  const turns = {
    'own loop': { message: 'add bread [mock:bread]' },
    agent: { message: 'add eggs', provider: 'shopper' },
    failing: { message: 'add jam [mock:refuse]' },
  };
  for (const [worker, body] of Object.entries(turns)) {
    const subject = `turn events, ${worker}`;
    const sent = seen.stream(subject, await server.turn({ ...body, session_id: 'chat' }));
    await seen.resume(subject, server, `${session}/events`, sent);
    const engineView = `${session}/events?view=engine`;
    const engine = seen.stream(`${subject}, view=engine`, await (await server.follow(engineView)).rest());
    await seen.resume(`${subject}, view=engine`, server, engineView, engine);
  }
  const { exchanges } = await call('GET session', session);
  await call('POST revert', `code/revert/${exchanges[1].receipt.revert_token}`);
  await call('POST revert, unknown', 'code/revert/nonesuch');
  await call('GET sessions', 'code/sessions');
  await call('GET raw', `${session}/raw`);
  await call('POST fork', `${session}/fork`);
  await call('POST session cancel', `${session}/cancel`);
  await call('DELETE session', session);
  await call('GET session, unknown', session);
  await call('POST turn, with no message', 'code/turn', {});
  await call('POST posture', 'code/posture', {});
  await call('POST roles', 'code/roles', {});
  await call('GET health', 'health');
  await call('GET setup', 'code/setup');
}

export async function observeSurface(world: World): Promise<Surface> {
  const seen = new Observer();
  await observeCommands(seen, world);
  await observeHeadlessRace(seen, world);
  await observeLibrary(seen, world);
  await withServer(world, world.projects.notes, async (server) => {
    for (const [route, facts] of routeFacts(await server.get('openapi.json'))) seen.add(route, facts);
    await observeServedRace(seen, server, world);
    await observeConversation(seen, server);
  });
  return { facts: seen.facts, orders: seen.orders };
}
