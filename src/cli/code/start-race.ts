import { UsageError } from '../../events/errors.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import { createRace } from '../../lanes/race/open-race.ts';
import type { RaceOptions } from '../../lanes/race/options.ts';
import { type Config, loadConfig } from '../../profiles/config/config.ts';
import { existingFolder } from '../../profiles/config/paths.ts';
import { defaultModel, runnableLanes } from '../../profiles/specs/choices.ts';
import type { CodeFlags } from './flags.ts';

/** `chimera race` always isolates its lanes. `chimera code` gives one model the user's own folder. */
export type Called = 'code' | 'race';

/** The lanes that the flags or the config choose, if either does. */
function chosenLanes(flags: CodeFlags, config: Config, called: Called): RaceOptions | null {
  const { models, model, isolation = called === 'race' ? 'auto' : 'inplace' } = flags;
  if (models !== undefined) return { models };
  if (model !== undefined) return { model, isolation };
  if (config.race.models !== undefined) return { models: config.race.models };
  const usable = called === 'race' ? null : defaultModel(config);
  return usable === null ? null : { model: usable, isolation };
}

function nothingChosen(config: Config, called: Called): UsageError {
  const specs = runnableLanes(config).map(({ spec }) => spec);
  if (specs.length === 0) {
    return new UsageError('no lanes were given, and this machine has no agent installed and no key set', [
      '`chimera doctor` says how to add one; `chimera demo` needs neither',
    ]);
  }
  const why = called === 'race' ? '[race] models is not set' : 'the default model has no key';
  return new UsageError(`no lanes were given, and ${why}`, [
    `this would work here: chimera ${called} --models ${specs.slice(0, 2).join(',')} "your task"`,
  ]);
}

/** A new race, or null when nothing says which lanes to race and `canPick` lets the user choose. */
export async function startRace(
  flags: CodeFlags,
  options: RaceOptions,
  { called, canPick }: { called: Called; canPick: boolean },
): Promise<RaceClient | null> {
  const config = loadConfig({ projectDir: existingFolder(flags.workdir ?? '.') });
  const lanes = chosenLanes(flags, config, called);
  if (lanes) return createRace({ ...options, ...lanes, config });
  if (canPick) return null;
  throw nothingChosen(config, called);
}
