// The library. Every name here must keep working in every later release, so each is given a type that shows only
// what we mean to keep. `npm run api` records them in bin/.
import * as acp from './drivers/acp/driver.ts';
import * as external from './drivers/external/driver.ts';
import * as native from './drivers/native/driver.ts';
import type { Driver } from './events/driver.ts';
import type { RaceSettings } from './lanes/race/options.ts';
import type { RaceRun } from './lanes/race/run-race.ts';
import * as races from './lanes/race/run-race.ts';
import type { Report } from './lanes/results/report.ts';
import type { ExternalProfile } from './profiles/agents/external-profile.ts';
import * as profiles from './profiles/agents/external-profile.ts';

export { UsageError } from './events/errors.ts';
export { type LoopEvent, LoopEventType, type TurnResult } from './events/loop-event.ts';
export type { Receipt } from './events/receipt.ts';
export type { DriverFactory } from './lanes/race/options.ts';
export type { ReleasedRaceEvent as RaceEvent } from './lanes/race/released-events.ts';
export type { LaneReport } from './lanes/results/report.ts';
export type { Driver, ExternalProfile, Report };

export interface DriverOptions {
  workdir: string;
  /** Added to the environment of the worker's processes. */
  env?: Record<string, string>;
}

export interface ExternalAgentOptions extends DriverOptions {
  /** The time between SIGTERM and SIGKILL. */
  graceMs?: number;
}

export interface AcpOptions extends ExternalAgentOptions {
  /** Globs that the writes which the agent routes through Chimera must match. */
  writeRegion?: string[];
}

export interface NativeOptions extends DriverOptions {
  /** As `--model` takes it. */
  model: string;
  preset?: string;
  loop?: 'plan' | 'tdd' | 'plan-execute' | 'reflexion' | 'tot';
  /** Replies a turn. By default the preset's; null is unlimited. */
  maxSteps?: number | null;
  writeRegion?: string[];
  sandbox?: RaceSettings['sandbox'];
}

/** An agent that is started for each turn, and prints stream-json or text. */
export type ExternalAgentDriver = Required<Driver>;
export const ExternalAgentDriver: new (profile: ExternalProfile, options: ExternalAgentOptions) => ExternalAgentDriver =
  external.ExternalAgentDriver;

/** An agent that speaks the Agent Client Protocol. One process serves all of its turns, until `close`. */
export type AcpDriver = Required<Omit<Driver, 'tools'>>;
export const AcpDriver: new (profile: ExternalProfile, options: AcpOptions) => AcpDriver = acp.AcpDriver;

/** Chimera's own loop. */
export type NativeDriver = Required<Driver>;
export const NativeDriver: new (options: NativeOptions) => NativeDriver = native.NativeDriver;

/** A built-in profile, or one from the user's config. Throws a UsageError if it is unknown or malformed. */
export const resolveExternalProfile: (name: string) => ExternalProfile = profiles.resolveExternalProfile;

/** Runs a whole race, keeps it as a cohort, and ends every process that it started. */
export const race: (options: RaceSettings & RaceRun) => Promise<Report> = races.race;
