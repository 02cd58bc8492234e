import { join } from 'node:path';
import { runCommand } from '../../process/run-command.ts';
import type { Config } from '../../profiles/config/config.ts';
import { namesIn } from '../../workspace/disk/files.ts';
import { Home } from '../../workspace/store/home.ts';

export interface DiskUse {
  path: string;
  what: string;
  bytes: number;
}

const KNOWN: Record<string, string> = {
  cohorts: 'journals, transcripts and diffs',
  lanes: "lanes' folders that are in use or were opened by hand",
};

/** The size of each part of the storage root, the largest first. */
export async function diskUse({ storageRoot, env }: Config): Promise<DiskUse[]> {
  const projects = Home.all(storageRoot).map((home) => ({
    path: home.path(),
    what: `snapshots, undo and spare folders of ${home.projectRoot}`,
  }));
  const others = namesIn(storageRoot)
    .filter((name) => name !== 'projects')
    .map((name) => ({ path: join(storageRoot, name), what: KNOWN[name] ?? name }));
  const parts: DiskUse[] = [];
  for (const part of [...projects, ...others]) {
    const { output } = await runCommand(['du', '-sk', part.path], { cwd: storageRoot, env });
    parts.push({ ...part, bytes: Number(/^(\d+)\t/m.exec(output)?.[1]) * 1024 });
  }
  return parts.sort((a, b) => b.bytes - a.bytes);
}
