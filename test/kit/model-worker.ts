// Chimera's own loop on a scripted model, for tests of the loop itself.
import { onTestFinished } from 'vitest';
import { NativeDriver } from '../../src/drivers/native/driver.ts';
import type { NativeOptions } from '../../src/drivers/native/options.ts';
import type { LoopEvent, ToolOutcome, TurnResult } from '../../src/events/loop-event.ts';
import { userEnvironment } from '../../src/process/environment.ts';
import { loadConfig } from '../../src/profiles/config/config.ts';
import { type Files, folderWith } from './files.ts';
import { type ModelRequest, type Script, type Scripts, type Step, startModel } from './model-server.ts';

export interface WorkerSetup extends Partial<NativeOptions> {
  files?: Files;
  /** The user's variables, over the scripted server's keys and addresses. `{url}` stands for the server. */
  userEnv?: Record<string, string>;
  /** The user's config.toml, likewise. */
  toml?: string;
}

export interface TakenTurn {
  events: LoopEvent[];
  result: TurnResult;
  outcomes: ToolOutcome[];
  notes: string[];
}

export interface Worker {
  driver: NativeDriver;
  options: NativeOptions;
  dir: string;
  home: string;
  requests: ModelRequest[];
  /** `onEvent` runs before the loop goes on, so it can cancel or steer at an exact point. */
  turn(task?: string, onEvent?: (event: LoopEvent) => unknown): Promise<TakenTurn>;
}

/** The sandbox is off unless a test asks for it, so that tests behave alike on every machine. */
export async function ownLoop(script: Script | Scripts, setup: WorkerSetup = {}): Promise<Worker> {
  const { files, userEnv = {}, toml = '', ...given } = setup;
  const server = await startModel(Array.isArray(script) || typeof script === 'function' ? { '*': script } : script);
  const located = (text: string): string => text.replaceAll('{url}', server.url);
  const home = folderWith({ '.chimera/config.toml': located(toml) });
  const env = { ...userEnvironment(), ...server.env, HOME: home, ...JSON.parse(located(JSON.stringify(userEnv))) };
  const dir = given.workdir ?? folderWith(files);
  const options = { model: 'glm-5.2', sandbox: 'off', config: loadConfig({ env }), ...given, workdir: dir } as const;
  onTestFinished(server.close);
  const driver = new NativeDriver(options);
  onTestFinished(() => driver.close());
  return { driver, options, dir, home, requests: server.requests, turn: (...args) => takeTurn(driver, ...args) };
}

export async function takeTurn(
  driver: NativeDriver,
  task = 'do the task',
  onEvent?: (event: LoopEvent) => unknown,
): Promise<TakenTurn> {
  const events: LoopEvent[] = [];
  for await (const event of driver.send(task)) {
    events.push(event);
    await onEvent?.(event);
  }
  const [first, ...more] = events.filter((event) => event.type === 'result');
  if (!first || more.length > 0 || first !== events.at(-1)) throw new Error('a turn must end in exactly one result');
  return {
    events,
    result: first.data,
    outcomes: events.flatMap((event) => (event.type === 'tool_result' ? [event.data[1]] : [])),
    notes: events.flatMap((event) => (event.type === 'system' ? [event.data] : [])),
  };
}

export function call(name: string, input: unknown = {}): Step {
  return { tool: { name, input } };
}

/** Plays `steps` in order, one a request, whatever the requests hold. */
export function inOrder(...steps: Step[]): Script {
  return () => steps.shift() ?? { say: 'done' };
}

/** Every word that a request sends to the model. */
export function wordsOf(request: ModelRequest | undefined): string {
  return [request?.system, ...(request?.turns ?? []).map((turn) => turn.text)].join('\n');
}
