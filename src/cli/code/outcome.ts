import type { RaceClient } from '../../lanes/race/client.ts';
import { hasFitLane } from '../../lanes/results/report.ts';
import { EXIT } from '../exit-status.ts';

export function exitStatusOf(race: RaceClient): number {
  return hasFitLane(race.report()) ? EXIT.ok : EXIT.failed;
}
