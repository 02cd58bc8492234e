// pytest, through its own JUnit report. A plugin would be lost, or stop pytest, wherever a script sets PYTHONPATH.
import { constants, existsSync, openSync, readFileSync, readSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { quote } from 'shlex';
import { without } from '../../process/environment.ts';
import { readJunitXml } from './junit-xml.ts';
import { type RunContext, type Runner, withFlags } from './runner.ts';

/**
 * Every start of pytest writes to the same path. In a file each report would replace the last; in a pipe they queue.
 * pytest expands the variable, which is set only inside a test, so a pytest that a test starts writes elsewhere.
 */
const PIPE = '$PYTEST_CURRENT_TEST/pytest.pipe';
const REPORTS = 'pytest.xml';

function hasPython({ files }: RunContext): boolean {
  return files.matching(/(\.py|pytest\.ini)$/).length > 0;
}

/** What is still in a pipe whose writers have ended. */
function restOf(pipe: number): Buffer {
  const rest = Buffer.alloc(1024 * 1024);
  try {
    return rest.subarray(0, readSync(pipe, rest));
  } catch {
    return Buffer.alloc(0);
  }
}

export const pytest: Runner = {
  instrument(launch, context) {
    if (!hasPython(context)) return launch;
    // Without its plugin, the flag is a usage error.
    const canReport = !`${context.scripts} ${launch.env.PYTEST_ADDOPTS}`.includes('no:junitxml');
    const report = canReport ? quote(`--junitxml=${join(context.reportsDir, PIPE)}`) : '';
    const env = without(launch.env, ['PYTEST_CURRENT_TEST']);
    return withFlags({ ...launch, env }, 'PYTEST_ADDOPTS', `${report} --continue-on-collection-errors`);
  },

  async collect(context) {
    if (!hasPython(context)) return null;
    const path = join(context.reportsDir, PIPE);
    await mkdir(dirname(path));
    await execa('mkfifo', [path]);
    // Open for writing too, so that the pipe does not end between two starts.
    const fd = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
    const chunks: Buffer[] = [];
    const socket = new Socket({ fd, writable: false }).on('data', (chunk) => chunks.push(chunk));
    return async () => {
      chunks.push(restOf(fd));
      socket.destroy();
      await writeFile(join(context.reportsDir, REPORTS), chunks);
    };
  },

  read({ reportsDir, files }) {
    const path = join(reportsDir, REPORTS);
    const reports = existsSync(path) ? readFileSync(path, 'utf8').split(/(?=<\?xml )/) : [];
    return reports.map((xml) => readJunitXml(xml, files)).filter((tests) => tests !== null);
  },

  foundNoTests: /\bno tests ran in /,
};
