// Comments on lines of a lane's result. They wait in the race's state until the user sends them.

import { findLane } from '../../cohort/state/find-lane.ts';
import type { LineComment } from '../../cohort/state/race-event.ts';
import { type RaceLane, type RaceState, startOf } from '../../cohort/state/race-state.ts';
import { UsageError } from '../../events/errors.ts';
import { fenced } from '../../events/markdown-text.ts';
import { savedTree } from '../lane/workspace.ts';
import type { CommandOf } from '../race/command.ts';
import { baseOf, type RaceContext } from '../race/context.ts';
import { assertDeliverable } from '../race/task.ts';
import { assertResultIs } from './answer.ts';

const MAX_CODE_CHARS = 400;

export async function addComment(context: RaceContext, command: CommandOf<'comment'>): Promise<void> {
  const { record, project } = context;
  const { path, line, side = 'new', text, result } = command;
  const lane = findLane(record.state.lanes, command.lane);
  if (!text.trim()) throw new UsageError('the comment is empty');
  assertDeliverable(text, []);
  if (result !== undefined) assertResultIs(record.state, lane.id, result);
  const tree = side === 'new' ? savedTree(context, lane.id) : startOf(lane, baseOf(record.state)).tree;
  const file = await project.store.read(tree, path);
  const code = file
    ?.toString()
    .replace(/\r?\n$/, '')
    .split(/\r?\n/, line)[line - 1];
  if (code === undefined) {
    const where = side === 'new' ? `lane ${lane.id}'s result` : `what lane ${lane.id} started from`;
    throw new UsageError(`${where} has no ${file ? `line ${line} in` : 'file'} ${path}`);
  }
  const id = `c${record.state.seq + 1}`;
  record.add({
    type: 'commented',
    data: { id, lane: lane.id, path, line, side, code: code.slice(0, MAX_CODE_CHARS), text },
  });
}

/** What a lane is sent. Some agents start each turn with no memory of the last, so the task is said again. */
export function commentsMessage({ comments, tasks }: RaceState, lane: RaceLane): string | null {
  const own = comments.filter((comment) => comment.lane === lane.id);
  if (own.length === 0) return null;
  const inOrder = own.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  return [
    'Review comments on your change. Deal with each.',
    ...inOrder.map(describe),
    `The task was:\n${tasks[0]}`,
  ].join('\n\n');
}

function describe({ path, line, side, code, text }: LineComment): string {
  return `${path}:${line}${side === 'old' ? ', as it was before your change' : ''}\n${fenced(code)}\n${text.trim()}`;
}
