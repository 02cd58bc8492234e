// Any runner that writes JUnit XML into the project.
import { readdirSync, readFileSync } from 'node:fs';
import { copyFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { readJunitXml } from './junit-xml.ts';
import type { RunContext, Runner } from './runner.ts';

const BUILD_TOOLS: [manifest: RegExp, reports: string][] = [
  [/(^|\/)pom\.xml$/, '**/target/{surefire,failsafe}-reports/TEST-*.xml'],
  [/(^|\/)(build|settings)\.gradle(\.kts)?$/, '**/build/test-results/**/*.xml'],
];
/** On pytest's command line this outranks the report that Chimera asks for. */
const PYTEST_REPORT = /--junit-?xml[= ]["']?(?:\S*\/)?([\w.-]+)/g;

function patternsFor({ junit, files, scripts }: RunContext): string[] {
  if (junit) return [junit];
  return [
    ...BUILD_TOOLS.flatMap(([manifest, reports]) => (files.matching(manifest).length > 0 ? [reports] : [])),
    ...[...scripts.matchAll(PYTEST_REPORT)].map(([, name]) => `**/${name}`),
  ];
}

/** For each file that matches, a value that changes whenever it is written, even with the same bytes and mtime. */
async function stampsOf(patterns: string[], cwd: string): Promise<Map<string, string>> {
  const ignore = ['**/{node_modules,.git,.venv}/**'];
  const paths = await glob(patterns, { cwd, ignore, absolute: true, dot: true, followSymbolicLinks: false });
  const stampOf = async (path: string): Promise<[string, string]> => {
    const { ino, ctimeNs } = await stat(path, { bigint: true });
    return [path, `${ino} ${ctimeNs}`];
  };
  return new Map(await Promise.all(paths.sort().map(stampOf)));
}

export const junit: Runner = {
  // A report that was there before the check, committed or copied with a build folder, is of other code.
  async collect(context) {
    const patterns = patternsFor(context);
    if (patterns.length === 0) return null;
    const before = await stampsOf(patterns, context.workdir);
    return async () => {
      const written = [...(await stampsOf(patterns, context.workdir))].filter(
        ([path, now]) => before.get(path) !== now,
      );
      for (const [index, [path]] of written.entries()) {
        await copyFile(path, join(context.reportsDir, `junit-${String(index).padStart(6, '0')}.xml`));
      }
    };
  },

  repeatsOthers: true,

  read({ reportsDir, files }) {
    const names = readdirSync(reportsDir).filter((name) => name.startsWith('junit-'));
    const reports = names.sort().map((name) => readJunitXml(decode(readFileSync(join(reportsDir, name))), files));
    return reports.filter((report) => report !== null);
  },
};

/** PowerShell and some .NET tools write UTF-16. */
function decode(bytes: Buffer): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
}
