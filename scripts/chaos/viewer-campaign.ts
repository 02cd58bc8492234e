import { inspect } from 'node:util';
import { type Campaign, dice } from './campaign.ts';
import { StruckRace } from './viewers.ts';

const ROUNDS_A_RACE = 12;

/** Deals at least `kills` faults, since a round is never cut short. Gives the tally's lines. */
export async function strikeViewers({
  kills,
  seed,
  log,
}: Pick<Campaign, 'kills' | 'seed' | 'log'>): Promise<{ lines: string[]; failures: number }> {
  const roll = dice(seed);
  const survived: string[] = [];
  let [race, failures] = [new StruckRace(roll), 0];
  for (let round = 1; survived.length + failures < kills; round++) {
    try {
      for await (const fault of race.round()) log(`${survived.push(fault) + failures}. ${fault}: ok`);
      if (round % ROUNDS_A_RACE === 0) race = new StruckRace(roll);
    } catch (error) {
      log(`${survived.length + ++failures}. FAILED\n${inspect(error)}`);
      await race.clearUp();
      race = new StruckRace(roll);
    }
  }
  const counts = [...new Set(survived)]
    .sort()
    .map((name) => `${name}: ${survived.filter((each) => each === name).length}`);
  return { lines: [...counts, `survived: ${survived.length}`, `failed: ${failures}`], failures };
}
