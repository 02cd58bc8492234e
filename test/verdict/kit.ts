import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { loadConfig } from '../../src/profiles/config/config.ts';
import { type CheckProgress, resolveCheck, resolveGates } from '../../src/verdict/check.ts';
import { decide } from '../../src/verdict/decide.ts';
import { type Evidence, evidenceSchema } from '../../src/verdict/evidence.ts';
import { type LaneResult, Referee } from '../../src/verdict/referee.ts';
import type { LaneVerdict, Verdict } from '../../src/verdict/verdict.ts';
import { Project } from '../../src/workspace/project.ts';
import { type Files, folderWith, writeFiles } from '../kit/files.ts';
import { git } from '../kit/repo.ts';

/** What a lane writes. Null removes a file. */
export type Work = Record<string, string | null>;

export interface Setting {
  /** Inferred when left out. */
  check?: string | false;
  timeoutS?: number;
  setup?: string;
  gates?: Record<string, string>;
  sandboxed?: boolean;
  subdir?: string;
  hidden?: Files;
  env?: Record<string, string>;
  /** The text of the user's config.toml. */
  config?: string;
  onProgress?: (progress: CheckProgress) => void;
}

export interface Ruled extends Verdict {
  evidence: Evidence;
  lane(id: string): LaneVerdict;
}

export interface Contest {
  project: Project;
  referee: Referee;
  entry(id: string, work: Work): Promise<LaneResult>;
  /** Judges one lane for each piece of work, lettered from A. */
  race(...lanes: (Work | LaneResult)[]): Promise<Ruled>;
}

const isEntry = (lane: Work | LaneResult): lane is LaneResult => typeof lane.completed === 'boolean';

/** A real referee over a project of these files. */
export async function contestIn(files: Files, setting: Setting = {}): Promise<Contest> {
  const root = folderWith(files);
  const dir = join(root, setting.subdir ?? '');
  if (setting.subdir) git(root, 'init', '-q');
  const project = await Project.open(dir, folderWith());
  const base = await project.snapshot();
  const configHome = folderWith({ 'config.toml': setting.config ?? '' });
  const env = { ...(process.env as Record<string, string>), CHIMERA_CONFIG_HOME: configHome, ...setting.env };
  const referee = new Referee({
    sandbox: setting.sandboxed ? 'auto' : 'off',
    project,
    base,
    check: resolveCheck({ command: setting.check, timeoutS: setting.timeoutS, dir, root }),
    config: loadConfig({ env }),
    setup: setting.setup,
    gates: resolveGates(setting.gates ?? {}, {}),
    hiddenTests: setting.hidden && folderWith(setting.hidden),
    onProgress: setting.onProgress,
  });
  onTestFinished(() => referee.close());

  async function entry(id: string, work: Work): Promise<LaneResult> {
    const folder = folderWith(files);
    for (const [path, text] of Object.entries(work)) {
      if (text === null) rmSync(join(folder, path));
      else writeFiles(folder, { [path]: text });
    }
    return { id, tree: await project.store.importFolder(folder), completed: true, folder };
  }

  async function race(...lanes: (Work | LaneResult)[]): Promise<Ruled> {
    const entries = lanes.map((lane, index) => (isEntry(lane) ? lane : entry(String.fromCharCode(65 + index), lane)));
    const gathered = await referee.gather(await Promise.all(entries));
    const evidence = evidenceSchema.parse(JSON.parse(JSON.stringify(gathered)));
    const verdict = decide(evidence);
    const lane = (id: string): LaneVerdict => {
      const found = verdict.lanes.find((candidate) => candidate.id === id);
      if (!found) throw new Error(`no lane ${id}`);
      return found;
    };
    return { ...verdict, evidence, lane };
  }

  return { project, referee, entry, race };
}

export async function race(files: Files, lanes: Work[], setting?: Setting): Promise<Ruled> {
  return (await contestIn(files, setting)).race(...lanes);
}

/** The matrix as `source×tests` to its outcome, without the diagonal. */
export function crossings({ matrix }: Verdict): Record<string, string> {
  const crossed = matrix.filter(({ source, tests }) => source !== tests);
  return Object.fromEntries(crossed.map(({ source, tests, outcome }) => [`${source}×${tests}`, outcome]));
}
