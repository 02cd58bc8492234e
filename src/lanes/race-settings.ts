import type { Manifest, Settings } from '../cohort/manifest.ts';
import { typedPath } from '../profiles/config/paths.ts';
import type { RaceOptions } from './race-options.ts';

/** The settings that `options` gives. Those that it leaves out are absent, so that they can be laid over others. */
export function settingsFrom(options: RaceOptions): Settings {
  const { check, checkTimeoutS, setup, judge, laneCap, writeRegion, sandbox } = options;
  const hiddenTests = options.hiddenTests && typedPath(options.hiddenTests);
  const sealed = options.sealed || options.isolation === 'copy' || undefined;
  const all: Settings = { check, checkTimeoutS, setup, hiddenTests, judge, laneCap, writeRegion, sandbox, sealed };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

/** A stored race keeps each setting and limit until it is given again. */
export function layOver(manifest: Manifest, options: RaceOptions): void {
  Object.assign(manifest.settings, settingsFrom(options));
  manifest.budget = { ...manifest.budget, ...options.budget };
  for (const entry of manifest.lanes) entry.budget = { ...entry.budget, ...options.laneBudget };
}
