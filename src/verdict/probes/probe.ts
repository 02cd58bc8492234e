import * as z from 'zod';
import { oneLine } from '../../events/plain-text.ts';
import { type ProbeResult, probeAuthor } from '../evidence.ts';
import { shortId } from '../sample.ts';

const MAX_NAME_CHARS = 80;
const MAX_COMMENT_CHARS = 400;
export const OUTDATED_FILE = 'outdated.txt';

/** What one examination left in `probes/`, or one command that the user kept. */
export const probeSetSchema = z.object({
  by: probeAuthor,
  /** Text by path: the scripts, whatever they read through `$PROBES`, and the list of outdated tests. */
  files: z.record(
    z.string().refine((path) => path.split('/').every((part) => part !== '' && part !== '..')),
    z.string(),
  ),
});

export type ProbeSet = z.infer<typeof probeSetSchema>;

export interface Probe extends Pick<ProbeResult, 'id' | 'name' | 'claim' | 'ground' | 'script' | 'by'> {
  set: ProbeSet;
  /** Its path in `set`. */
  file: string;
}

export const isScript = (path: string): boolean => /^[^/]+\.sh$/i.test(path);

function leadingComments(script: string): string[] {
  const lines = script.split('\n').map((line) => line.trim());
  const body = lines.filter((line) => line !== '' && !line.startsWith('#!'));
  const end = body.findIndex((line) => !line.startsWith('#'));
  return body
    .slice(0, end < 0 ? undefined : end)
    .map((line) => oneLine(line.replace(/^#+\s*((claim|ground|behaviou?r)\s*:)?/i, ''), MAX_COMMENT_CHARS));
}

function probesIn(set: ProbeSet): Probe[] {
  const entries = Object.entries(set.files).sort(([a], [b]) => a.localeCompare(b));
  const support = entries.filter(([path]) => !isScript(path) && path !== OUTDATED_FILE);
  return entries
    .filter(([path]) => isScript(path))
    .map(([file, script]) => {
      const name = oneLine(file.slice(0, -'.sh'.length), MAX_NAME_CHARS);
      const [claim = name, ground = ''] = leadingComments(script);
      return { id: shortId(['probe', file, script, support]), name, claim, ground, script, by: set.by, set, file };
    });
}

/** The probes of all the sets. One that was written twice counts once. */
export function probesOf(sets: readonly ProbeSet[]): Probe[] {
  return [...new Map(sets.flatMap(probesIn).map((probe) => [probe.id, probe])).values()];
}

/** The tests that an examiner says the task makes wrong. */
export function outdatedIn(sets: readonly ProbeSet[]): string[] {
  const lines = sets.flatMap(({ files }) => files[OUTDATED_FILE]?.split('\n') ?? []);
  // It copies them from a Markdown list, sometimes with the marks.
  const names = lines.map((line) =>
    line
      .replace(/^\s*[-*]\s+/, '')
      .trim()
      .replace(/^`(.*)`$/, '$1'),
  );
  return [...new Set(names.filter(Boolean))];
}
