import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StreamJsonTranslation } from '../../../src/drivers/external/stream-json.ts';
import type { Translation } from '../../../src/drivers/external/translation.ts';
import type { LoopEventBody } from '../../../src/events/loop-event.ts';
import { trace } from '../../kit/agent/traces.ts';
import { dataOf } from '../../kit/agent/turns.ts';

function translate(
  pieces: (string | object)[],
  earlierCostUsd: number | null = null,
): ReturnType<Translation['finish']> & { events: LoopEventBody[] } {
  const events: LoopEventBody[] = [];
  const emit = (event: LoopEventBody): void => void events.push(event);
  const translation = new StreamJsonTranslation({ emit, earlierCostUsd, loginHint: 'log in' });
  for (const piece of pieces) translation.feed(typeof piece === 'string' ? piece : `${JSON.stringify(piece)}\n`);
  return { ...translation.finish(), events };
}

const says = (id: string, text: string): object => ({
  type: 'assistant',
  message: { id, content: [{ type: 'text', text }], usage: { input_tokens: 10, output_tokens: 1 } },
});
const result = (fields: object): object => ({ type: 'result', subtype: 'success', ...fields });

test.each(['claude-basic.jsonl', 'claude-partial.jsonl', 'qwen-basic.jsonl'])('%s gives each block once', (name) => {
  const { events } = translate([trace(name)]);

  expect(events.map(({ type }) => type).join(' ')).toBe(
    'system thinking_chunk assistant_chunk assistant tool_use tool_result tool_use tool_result assistant_chunk assistant',
  );
  expect(dataOf(events, 'system')).toEqual(['external agent ready']);
  expect(dataOf(events, 'assistant')[1]).toMatchObject({ content: 'done', usage: { input_tokens: 1000 } });
});

test('the figures are new only when a block has changed them', () => {
  const translation = new StreamJsonTranslation({ emit() {}, earlierCostUsd: null, loginHint: undefined });
  const [first, sameReply, nextReply] = [says('m1', 'a'), says('m1', 'b'), says('m2', 'c')].map((line) => {
    translation.feed(`${JSON.stringify(line)}\n`);
    return translation.progress;
  });

  expect(sameReply).toBe(first);
  expect([first?.turnCount, nextReply?.turnCount]).toEqual([1, 2]);
});

test("a subagent's calls are notes, and its words are not the answer", () => {
  const untilItSpeaks = trace('claude-subagent.jsonl').split('\n').slice(0, 11).join('\n');

  const { events, answer } = translate([untilItSpeaks]);

  expect(dataOf(events, 'system')).toContain('subagent: Bash wc -l add.js');
  expect(answer).toBe('The subagent is on it.');
});

test('a line that is not JSON is a note, verbatim, also the last one with no newline', () => {
  const { events } = translate(['  warning: old  \r\n\n42\n{"type":"assistant"}\n{"type":"ping"}\n{"type":"assis']);

  expect(dataOf(events, 'system')).toEqual(['  warning: old  ', '42', '{"type":"assistant"}', '{"type":"assis']);
});

test('a byte-order mark and CRLF change nothing', () => {
  const clean = trace('claude-basic.jsonl');

  expect(translate([`\uFEFF${clean.replaceAll('\n', '\r\n')}`])).toEqual(translate([clean]));
});

test('a failed tool call does not fail the turn', () => {
  const failed = { type: 'tool_result', tool_use_id: 'unknown', content: 'no such file', is_error: true };

  const { events, ending } = translate([{ type: 'user', message: { content: [failed] } }, result({})]);

  expect(dataOf(events, 'tool_result')).toEqual([
    [null, { output: 'no such file', error: 'no such file', success: false }],
  ]);
  expect(ending?.reason).toBe('completed');
});

test('a turn that stops early keeps its cost and its last text, and counts only real replies', () => {
  const stopped = result({ subtype: 'error_max_turns', is_error: true, num_turns: 9, total_cost_usd: 0.5 });

  const outcome = translate([says('a', 'one'), says('a', 'more'), says('b', 'two'), stopped]);

  expect(outcome).toMatchObject({ ending: { reason: 'error_max_turns' }, turnCount: 2, costUsd: 0.5, answer: 'two' });
});

test.each(['claude-basic.jsonl', 'qwen-basic.jsonl'])('%s without its result still counts three replies', (name) => {
  const outcome = translate([trace(name).replace(/[^\n]*\n$/, '')]);

  expect(outcome).toMatchObject({ ending: null, turnCount: 3, costUsd: null, partial: true });
  expect(outcome.usage?.input_tokens).toBe(3000);
});

test("Qwen Code's error is not the model's answer", () => {
  const failed = result({ subtype: 'error_during_execution', is_error: true, error: { message: '[API Error: 500]' } });

  const outcome = translate([says('a', 'Looking.'), says('b', '[API Error: 500]'), failed]);

  expect(outcome).toMatchObject({ answer: 'Looking.', ending: { error: '[API Error: 500]' } });
});

test('what a result does not report is null', () => {
  expect(translate([result({ result: 'hi' })])).toMatchObject({
    answer: 'hi',
    usage: null,
    costUsd: null,
    turnCount: null,
  });
});

test('a continued conversation costs only what is new', () => {
  const since = { opus: { inputTokens: 7, outputTokens: 1, costUSD: 0.25 } };
  const withDetail = result({
    total_cost_usd: 9,
    modelUsage: { opus: { costUSD: 9 } },
    model_usage_since_last_result: since,
  });

  expect(translate([withDetail], 1)).toMatchObject({ costUsd: 0.25, usage: { input_tokens: 7 } });
  expect(translate([withDetail]).costUsd).toBe(0.25);
  expect(translate([result({ total_cost_usd: 3 })], 1).costUsd).toBe(2);
  expect(translate([result({ total_cost_usd: 0.5 })], 1).costUsd).toBe(0.5);
});

test('a login that is rejected again and again is given up early', () => {
  const retry = (attempt: number): object => ({ type: 'system', subtype: 'api_retry', attempt, error_status: 401 });

  expect(translate([1, 2, 3].map(retry)).events).toHaveLength(3);
  expect(() => translate([retry(4)])).toThrow('HTTP 401');
});

test('the outcome does not depend on how the output was divided into reads', () => {
  const whole = trace('claude-subagent.jsonl');
  const expected = translate([whole]);
  fc.assert(
    fc.property(fc.array(fc.nat(whole.length)), (offsets) => {
      const cuts = [0, ...offsets.toSorted((a, b) => a - b)];
      expect(translate(cuts.map((cut, index) => whole.slice(cut, cuts[index + 1])))).toEqual(expected);
    }),
  );
});

test('no value in any field makes it throw, or report a figure that is not a number', () => {
  const fields = ['message', 'usage', 'num_turns', 'total_cost_usd', 'modelUsage', 'subtype', 'error', 'result'];
  const line = fc
    .tuple(
      fc.constantFrom('system', 'assistant', 'user', 'result'),
      fc.dictionary(fc.constantFrom(...fields), fc.jsonValue()),
    )
    .map(([type, rest]) => ({ ...rest, type }));
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const { costUsd, turnCount, usage } = translate(lines);
      return [costUsd ?? 0, turnCount ?? 0, ...Object.values(usage ?? {})].every((n) => Number.isFinite(n) && n >= 0);
    }),
  );
});

test('a denied call is told from one that failed, and a retry is shown', () => {
  const call = (id: string): object => ({ type: 'tool_use', id, name: 'Bash', input: { command: id } });
  const fails = (id: string): object => ({ type: 'tool_result', tool_use_id: id, content: 'no', is_error: true });

  const { events, facts } = translate([
    { type: 'system', subtype: 'api_retry', attempt: 2, max_retries: 10, error_status: 529, error: 'overloaded' },
    { type: 'assistant', message: { content: [call('rm'), call('ls')] } },
    { type: 'system', subtype: 'permission_denied', tool_use_id: 'rm' },
    { type: 'user', message: { content: [fails('rm'), fails('ls')] } },
    result({ permission_denials: [{ tool_name: 'Bash', tool_input: { command: 'rm' } }] }),
  ]);

  expect(dataOf(events, 'system')).toEqual([
    'the request to the provider failed (HTTP 529, overloaded); retry 2 of 10',
  ]);
  expect(dataOf(events, 'tool_result').map(([, { denied }]) => denied)).toEqual([true, undefined]);
  expect(facts).toEqual({ denied_calls: ['Bash rm'] });
});
