import type { TriedGroup } from '../../verdict/probes/observation.ts';
import { sections } from '../sections.ts';
import { NO_OUTPUT } from './probes.ts';

export function triedHeading({ lanes, exit }: TriedGroup): string {
  return `${lanes.join(', ')}: ${exit === null ? 'did not finish' : `exit status ${exit}`}`;
}

/** What `chimera try` prints. */
export function triedText(groups: readonly TriedGroup[]): string {
  return sections(...groups.map((group) => [triedHeading(group), (group.output || NO_OUTPUT).replace(/^/gm, '  ')]));
}
