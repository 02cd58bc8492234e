import { UsageError } from '../../events/errors.ts';

/** The lane that a letter or a label names, in any letter case. */
export function findLane<Lane extends { id: string; label: string }>(lanes: readonly Lane[], name: string): Lane {
  const named = (text: string): boolean => text.toLowerCase() === name.trim().toLowerCase();
  const lane =
    lanes.find(({ id }) => id === name) ?? lanes.find(({ id }) => named(id)) ?? lanes.find(({ label }) => named(label));
  if (lane) return lane;
  const known = lanes.map(({ id, label }) => `${id} (${label})`).join(', ');
  throw new UsageError(`there is no lane "${name}"`, [`the lanes: ${known}`]);
}
