import type { ContestedTest, LaneEvidence } from '../evidence.ts';
import { gateMessage } from './gates.ts';
import { levelOf } from './order.ts';
import { type CountingProbe, probesFailedBy } from './probes.ts';
import { changeBy, type Facts, fails, type Loss, objectionTo, type Ranking } from './rule.ts';
import { describeLoss } from './why.ts';

const MAX_TESTS = 5;
const PUT_BACK = ' Put the tests and the check back as they were, and fix the source.';
const PUT_BACK_UNLESS_ASKED = ' Unless the task asks for that, put the tests back as they were, and fix the source.';
const ADD_A_TEST = ' If those tests are not part of the task, add a test that fails without your change.';

function describeFailure(test: ContestedTest, laneId: string): string {
  const failure = test.fails.find(({ lane }) => lane === laneId);
  const lines = [`${test.file}: ${test.test}`, test.code, failure?.message];
  if (failure?.expected && failure.actual) lines.push(`expected: ${failure.expected}`, `actual: ${failure.actual}`);
  return lines.filter(Boolean).join('\n');
}

function failedTests(tests: readonly ContestedTest[], laneId: string): string | null {
  if (tests.length === 0) return null;
  const failures = tests.slice(0, MAX_TESTS).map((test) => describeFailure(test, laneId));
  return ['Your result fails these tests from another solution to the task.', ...failures].join('\n\n');
}

function advice(lane: LaneEvidence, loss: Loss, facts: Facts): string {
  if (loss.kind === 'unproven') return ADD_A_TEST;
  if (!('test' in loss)) return levelOf(lane, loss, facts) === 'evades_check' ? PUT_BACK : '';
  if (!changeBy(loss.test, lane.id)) return '';
  return facts.answers[loss.test.id] ? PUT_BACK : PUT_BACK_UNLESS_ASKED;
}

function describeProbe({ script, outputs, passes }: CountingProbe, laneId: string): string {
  const wanted = passes[0] && `A result that passes prints:\n${outputs[passes[0]]}`;
  return [script.trim(), `On your result it prints:\n${outputs[laneId]}`, wanted].filter(Boolean).join('\n');
}

/** The probes that a lane fails, addressed to its agent. Null when it fails none. */
export function failedProbes(laneId: string, facts: Facts): string | null {
  const probes = probesFailedBy(laneId, facts).slice(0, MAX_TESTS);
  if (probes.length === 0) return null;
  const opening =
    'Your result fails these probes, each a script that is run with `sh` from the top of the project. If one asks for something that the task does not, say so.';
  return [opening, ...probes.map((probe) => describeProbe(probe, laneId))].join('\n\n');
}

function mainFailure(lane: LaneEvidence, { losses, counting }: Ranking, facts: Facts): string | null {
  const loss = losses.get(lane.id) ?? objectionTo(lane, facts);
  const rivals = failedTests(
    counting.filter((test) => fails(test, lane.id)),
    lane.id,
  );
  if (!loss || 'probes' in loss || (loss.kind === 'unproven' && rivals)) return rivals;
  if ('tests' in loss) return failedTests(loss.tests, lane.id);
  if (loss.kind === 'fails_hidden') {
    return 'Your result was not accepted: it fails tests that you cannot see. Read the task again for cases you missed.';
  }
  if (loss.kind === 'fails_gate') return null;
  const output = lane.output && `\n\n$ ${facts.evidence.check?.command ?? ''}\n${lane.output}`;
  return `Your result was not accepted: ${describeLoss(lane, loss, facts)}.${advice(lane, loss, facts)}${output}`;
}

/** What failed a lane, addressed to its agent. Null when nothing did. */
export function retryMessage(lane: LaneEvidence, ranking: Ranking, facts: Facts): string | null {
  const main = mainFailure(lane, ranking, facts);
  return [main, gateMessage(lane, facts.evidence), failedProbes(lane.id, facts)].filter(Boolean).join('\n\n') || null;
}
