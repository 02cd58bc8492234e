import { expect } from 'vitest';
import type { Driver } from '../../../src/events/driver.ts';
import type { LoopEvent, LoopEventBody, TurnResult } from '../../../src/events/loop-event.ts';
import { type ExternalProfile, resolveExternalProfile } from '../../../src/profiles/agents/external-profile.ts';
import { loadConfig } from '../../../src/profiles/config/config.ts';
import { agentsConfig, type StandIn } from '../agents.ts';
import { folderWith } from '../files.ts';

/** The profile "agent", read from a config file that has this table. */
export function profileOf({ table }: Pick<StandIn, 'table'>): ExternalProfile {
  const home = folderWith({ 'config.toml': agentsConfig({ agent: { table } }) });
  return resolveExternalProfile('agent', loadConfig({ env: { HOME: home, CHIMERA_CONFIG_HOME: home } }));
}

/** A profile whose agent is this JavaScript. Its first argument is the task, except over ACP. */
export function scripted(code: string, protocol = 'stream-json', more = {}): ExternalProfile {
  const command = [process.execPath, '-e', code, '--', ...(protocol === 'acp' ? [] : ['{task}'])];
  return profileOf({ table: { command, protocol, ...more } });
}

type DataOf<Type> = Extract<LoopEventBody, { type: Type }>['data'];

export function dataOf<Type extends LoopEventBody['type']>(events: LoopEventBody[], type: Type): DataOf<Type>[] {
  return events.filter((event) => event.type === type).map((event) => event.data as DataOf<Type>);
}

export interface TakenTurn {
  events: LoopEvent[];
  notes: string[];
  result: TurnResult;
}

/** Takes one turn, and holds it to ending in exactly one result. */
export async function turnOf(driver: Driver, task = 'go', onEvent?: (event: LoopEvent) => unknown): Promise<TakenTurn> {
  const events: LoopEvent[] = [];
  for await (const event of driver.send(task)) {
    events.push(event);
    await onEvent?.(event);
  }
  const last = events.at(-1);
  if (last?.type !== 'result') throw new Error(`the turn ended in ${last?.type}`);
  expect(dataOf(events, 'result')).toHaveLength(1);
  return { events, notes: dataOf(events, 'system'), result: last.data };
}

export async function untilHeard(agent: StandIn, what: string, times = 1): Promise<void> {
  await expect.poll(() => agent.heard(what).length).toBe(times);
}
