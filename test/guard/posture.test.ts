import { describe, expect, test } from 'vitest';
import { permittedTools, type ToolLimits } from '../../src/guard/posture.ts';
import { describePosture, postureLine, type Worker } from '../../src/guard/posture-line.ts';
import { TaintLedger } from '../../src/guard/taint.ts';
import type { Env } from '../../src/process/environment.ts';
import { PRESETS, TOOL_NAMES } from '../../src/profiles/models/presets.ts';
import { complaintOf } from '../kit/config.ts';

const COMMANDS = ['bash', 'git', 'test'];
const CHANGERS = ['bash', 'write_file', 'edit_file', 'replace_in_file', 'git', 'test'];

function denied(limits: Partial<ToolLimits>, env: Env = {}): string[] {
  const permitted = permittedTools(TOOL_NAMES, { sandbox: 'bubblewrap', ...limits }, env);
  return TOOL_NAMES.filter((name) => !permitted.includes(name));
}

describe('reach', () => {
  test('denies nothing without a posture, commands by default, and writes too when it is read_only', () => {
    expect(denied({})).toEqual([]);
    expect(denied({ posture: {} })).toEqual(COMMANDS);
    expect(denied({ posture: { reach: 'read_only' } })).toEqual(CHANGERS);
  });

  test("is held within the environment's limits, whatever is asked", () => {
    const everything = { posture: { reach: 'workspace_shell' }, allowTools: TOOL_NAMES } as const;

    expect(denied(everything, { CHIMERA_REACH: 'Read_Only' })).toEqual(CHANGERS);
    expect(denied(everything, { CHIMERA_TOOL_DENYLIST: 'run_shell, web_fetch,send_mail' })).toEqual([
      'bash',
      'web_fetch',
    ]);
    expect(denied(everything, { CHIMERA_TOOL_ALLOWLIST: 'search' })).toHaveLength(9);
    expect(denied({ posture: { reach: 'read_only' } }, { CHIMERA_REACH: 'workspace_shell' })).toEqual(CHANGERS);
  });

  test('leaves out commands when there is a write region and no sandbox to hold them to it', () => {
    expect(denied({ writeRegion: ['src/*'], sandbox: 'none' })).toEqual(COMMANDS);
    expect(denied({ writeRegion: ['src/*'] })).toEqual([]);
  });

  test('a misspelt limit is an error, not the absence of one', () => {
    expect(complaintOf(() => denied({}, { CHIMERA_REACH: 'readonly' }))).toContain('did you mean "read_only"?');
    expect(complaintOf(() => denied({ denyTools: ['web-fetch'] }))).toContain('did you mean "web_fetch"?');
  });
});

describe('the taint ledger', () => {
  function refusedAfter(tool: string, ledger: TaintLedger): string[] {
    ledger.record(tool, 'source');
    return TOOL_NAMES.filter((name) => ledger.refusal(name));
  }

  test('is armed with no posture, and closes after a fetch', () => {
    const ledger = new TaintLedger(null, {});

    expect(refusedAfter('read_file', ledger)).toEqual([]);
    expect(refusedAfter('web_fetch', ledger)).toEqual(CHANGERS);
    expect(ledger.sources).toEqual(['web_fetch source']);
  });

  test('only records when approval is never, unless the environment insists', () => {
    const open = new TaintLedger({ approval: 'never' }, {});
    const held = new TaintLedger({ approval: 'never' }, { CHIMERA_APPROVAL: 'suspicious' });

    expect(refusedAfter('web_fetch', open)).toEqual([]);
    expect(open.sources).toHaveLength(1);
    expect(refusedAfter('web_fetch', held)).toEqual(CHANGERS);
  });

  test('counts files as untrusted when the workspace is', () => {
    expect(refusedAfter('read_file', new TaintLedger(null, { CHIMERA_TRUST_WORKSPACE: 'false' }))).toEqual(CHANGERS);
  });
});

describe('the posture line', () => {
  const line = (worker: Partial<Worker>): string =>
    postureLine({ external: false, inPlace: true, sandbox: 'bubblewrap', env: {}, ...worker });

  test('promises only the copy and the undo for an external agent', () => {
    expect(line({ external: true, reach: 'read_only' })).toBe(
      'An external agent, which Chimera does not confine. A copy is taken first, and the turn can be undone.',
    );
  });

  test.each<[Partial<Worker>, string]>([
    [{}, 'Edits only inside the project; commands run in a sandbox (bubblewrap).'],
    [{ sandbox: 'none' }, 'Commands run with no sandbox, so they can read and write anywhere.'],
    [{ sandbox: 'none', writeRegion: ['src/*'] }, 'Edits only inside src/*; runs no commands, as there is no sandbox'],
    [{ reach: 'workspace', inPlace: false }, 'Edits only inside its lane; runs no commands.'],
    [{ env: { CHIMERA_REACH: 'read_only' } }, 'Reads only'],
    [{ tools: PRESETS.explore.tools }, 'Reads only'],
  ])('follows what the own loop can really do (%#)', (worker, start) => {
    expect(line(worker).slice(0, start.length)).toBe(start);
  });

  test('comes with the facts of the HTTP API', () => {
    const request = { workspace: '/w', sandbox: 'none', env: {}, posture: { reach: 'workspace_shell' } } as const;

    expect(describePosture({ ...request, agent: null })).toMatchObject({
      writes: 'workspace',
      shell: 'host',
      pauses: 'tainted',
      fell_back_to_host: true,
    });
    expect(describePosture({ ...request, agent: 'gemini' })).toMatchObject({
      unguarded: true,
      external_agent: 'gemini',
    });
  });
});
