import type { Settings } from '../../cohort/state/definition.ts';
import { findLane } from '../../cohort/state/find-lane.ts';
import { canSkipChecks, isInPlace, landedLanes, pinOwnerOf } from '../../cohort/state/race-state.ts';
import { storeAttachments } from '../../cohort/stored-attachments.ts';
import { RefusedError, UsageError } from '../../events/errors.ts';
import { isBusy } from '../../events/lane-state.ts';
import type { Examiner } from '../examiner/examiner.ts';
import { adoptionMessage, inStartFolder, userProbe } from '../examiner/user-probes.ts';
import { conversationWorker } from '../lane/conversation-worker.ts';
import type { Lane } from '../lane/lane.ts';
import { raceWorkers } from '../lane/race-workers.ts';
import { savedTree, type Workspaces } from '../lane/workspace.ts';
import { answerDispute } from '../results/answer.ts';
import { addComment, commentsMessage } from '../results/comments.ts';
import { fork } from '../results/fork.ts';
import { relocate } from '../results/relocate.ts';
import { EDITED_BY_HAND } from '../results/report.ts';
import { bringLaneUp } from '../results/resolve.ts';
import { retryTask } from '../results/retry.ts';
import { assertAttachable } from './attachments.ts';
import { assertBudgetLeft, type Budgets, unboundCostNotes } from './budgets.ts';
import type { CommandOf, OwnerCommand, ReplyTo } from './command.ts';
import type { RaceContext } from './context.ts';
import type { DriverFactory } from './options.ts';
import type { Rounds } from './rounds.ts';
import { assertDeliverable } from './task.ts';

const SCRIPTED = "scripted: the models' words come from a script and cost nothing; the lanes, tools and tests are real";

/** The live parts of a race, which only its owner has. */
export interface OwnedRace {
  context: RaceContext;
  workspaces: Workspaces;
  lanes: readonly Lane[];
  rounds: Rounds;
  budgets: Budgets;
  examiner: Examiner;
  drivers: Record<string, DriverFactory>;
}

/** `stop` ends the owner, so the owner carries it out itself. */
export type HandledCommand = Exclude<OwnerCommand, { type: 'stop' }>;

type Handlers = {
  [Type in HandledCommand['type']]: (
    race: OwnedRace,
    command: CommandOf<Type>,
  ) => ReplyTo<Type> extends null ? unknown : ReplyTo<Type> | Promise<ReplyTo<Type>>;
};

/** Each rule of a race lives in the handling of its command, so that every view gets it. */
const HANDLERS: Handlers = {
  send,
  retry,
  preflight,
  resolve,
  send_comments: sendComments,
  comment: ({ context }, command) => addComment(context, command),
  remove_comment: ({ context }, { id }) => context.record.add({ type: 'comments_removed', data: [id] }),
  configure,
  refresh: captureEdits,
  answer: ({ context }, command) => answerDispute(context.record, command),
  relocate: ({ context }, command) => relocate(context, command),

  async recheck(race, { settings }) {
    assertIdle(race, 'check again');
    await configure(race, { type: 'configure', settings });
    await race.rounds.renewChecks();
    await race.rounds.start(null);
  },

  async examine(race, { examiner: spec }) {
    const { rounds, examiner } = race;
    assertIdle(race, 'examine');
    await captureEdits(race);
    const chosen = await examiner.choose(spec);
    examiner.assertCanExamine();
    const { checks } = rounds;
    await rounds.startOnVerdict((signal) => examiner.examine(chosen, checks, signal));
  },

  async judge(race, { model }) {
    assertIdle(race, 'ask a judge');
    await configure(race, { type: 'configure', settings: { judge: model } });
    await race.rounds.startOnVerdict((signal) => race.rounds.checks.askJudge(signal));
  },

  async try(race, { command }) {
    const { context, rounds, workspaces } = race;
    if (!context.record.state.base) throw new RefusedError('cannot try a command before the first task');
    const line = inStartFolder(context.record.state, command);
    await captureEdits(race);
    const { tryCommand } = await import('../../verdict/probes/run-probes.ts');
    return rounds.runTry(async (signal) => {
      const probeContext = await rounds.checks.probeContext(workspaces.all, signal);
      return { groups: await tryCommand({ ...probeContext, onProgress: undefined, onRun: undefined }, line) };
    });
  },

  cancel_try: ({ rounds }) => rounds.cancelTry(),

  async keep_probe(race, command) {
    const { context, rounds, examiner } = race;
    assertIdle(race, 'keep a probe');
    const set = userProbe(context.record.state, command);
    const { checks } = rounds;
    await rounds.startOnVerdict((signal) => examiner.keep(set, checks, signal));
  },

  async adopt_probes(race, command) {
    const { record } = race.context;
    assertIdle(race, 'ask for tests');
    const { lane: id, message } = adoptionMessage(record.state, command.lane);
    const lane = laneNamed(race, id);
    await preflight(race);
    assertTakes(lane, message);
    assertBudgetLeft(record.state, [lane]);
    await race.rounds.start(message, () => lane.accept({ text: message, attachments: [], questions: [] }, 'steer'));
  },

  async fork(race, { lane }) {
    assertIdle(race, 'fork');
    await captureEdits(race);
    await fork(race.context, laneNamed(race, lane), race.lanes);
  },

  cancel(race, { lanes }) {
    const wasBusy = race.context.record.state.phase !== 'idle';
    if (lanes) for (const name of lanes) laneNamed(race, name).stop('cancelled');
    else race.rounds.cancel();
    return { wasBusy };
  },

  stop_others({ rounds }) {
    if (rounds.stopOthers()) return;
    throw new RefusedError('no lane has been proven while others still work', [
      'cancel a lane to stop it all the same',
    ]);
  },

  skip_checks({ context, rounds }) {
    if (!canSkipChecks(context.record.state)) throw new RefusedError('there are no checks to skip now');
    rounds.skipChecks();
  },

  clear(race, command) {
    const lane = laneNamed(race, command.lane);
    if (isBusy(lane.state))
      throw new RefusedError(`lane ${lane.id} is running`, ['cancel it first'], { code: 'race_busy' });
    lane.clear();
  },

  async set_budget(race, { budget, lane }) {
    const { record } = race.context;
    if (lane === undefined) record.add({ type: 'configured', data: { budget } });
    else record.add({ type: 'lane_configured', data: { id: findLane(record.state.lanes, lane).id, budget } });
    await budgetsChanged(race);
  },

  async open_folder(race, { lane }) {
    const { workspace } = laneNamed(race, lane);
    await workspace.handOver();
    return { path: workspace.path, workdir: workspace.workdir, env: workspace.env };
  },
};

export async function handleCommand(race: OwnedRace, command: HandledCommand): Promise<unknown> {
  const handle = HANDLERS[command.type] as (race: OwnedRace, command: OwnerCommand) => unknown;
  return (await handle(race, command)) ?? null;
}

async function send(race: OwnedRace, command: CommandOf<'send'>): Promise<void> {
  const { context, workspaces, rounds } = race;
  const { record } = context;
  const { text, as = 'steer', attachments: files = [] } = command;
  assertAttachable(files);
  if (command.ifIdle || command.worker) assertNotBusy(race, 'take another turn');
  if (command.ifNotLanded && !command.lanes) assertNotLanded(race);
  const targets = command.lanes?.map((name) => laneNamed(race, name)) ?? race.lanes;
  const chosen = await chooseWorkers(race, command);
  assertDeliverable(
    text,
    targets.flatMap(({ worker }) => worker?.plan ?? []),
  );
  assertBudgetLeft(record.state, targets);
  const warnings = await workspaces.warningsFor(text, !record.state.base);
  warnings.push(...targets.flatMap((lane) => lane.warningsFor(text)));
  await rounds.start(text, () => {
    for (const warning of warnings) record.warn(warning);
    if (chosen) record.add({ type: 'lane_configured', data: chosen });
    const attachments = storeAttachments(record, files);
    const asked = targets.flatMap(({ state }) => state.question ?? []);
    for (const lane of targets) lane.accept({ text, attachments, questions: lane.state.question ? [] : asked }, as);
    if (targets.some(({ hasTask }) => hasTask)) record.add({ type: 'task', data: text });
  });
}

/** A race's lanes keep their workers. In a conversation each turn may name another, which this then gives. */
async function chooseWorkers(
  race: OwnedRace,
  { worker: choice }: CommandOf<'send'>,
): Promise<ReturnType<typeof conversationWorker>['settings'] | null> {
  const [lane] = race.lanes;
  if (race.context.record.state.kind === 'race') {
    if (choice) throw new UsageError("worker: a race's lanes keep their workers; only a conversation can change one");
    await preflight(race);
    return null;
  }
  if (!choice && lane?.worker) return null;
  if (!choice || !lane) throw new UsageError("worker: a conversation's turn must name one");
  const { worker, settings } = conversationWorker(race.context, choice);
  await lane.useWorker(worker);
  return settings;
}

async function retry(race: OwnedRace): Promise<void> {
  const { record } = race.context;
  assertIdle(race, 'retry');
  await preflight(race);
  const messages = new Map(race.lanes.map((lane) => [lane, retryTask(record, lane.recorded)]));
  const failing = race.lanes.filter((lane) => messages.get(lane));
  if (failing.length === 0) throw new RefusedError('no lane has a failure to retry');
  for (const lane of failing) assertTakes(lane, messages.get(lane) ?? '');
  assertBudgetLeft(record.state, failing);
  await race.rounds.start(record.state.tasks.at(-1) ?? '', () => {
    for (const lane of failing)
      lane.accept({ text: messages.get(lane) ?? '', attachments: lane.state.attachments, questions: [] }, 'steer');
  });
}

async function sendComments(race: OwnedRace): Promise<void> {
  const { record, project } = race.context;
  const ids = record.state.comments.map(({ id }) => id);
  if (ids.length === 0) throw new RefusedError('there is no comment to send');
  const messages = new Map(race.lanes.map((lane) => [lane, commentsMessage(record.state, lane.recorded) ?? '']));
  const reviewed = new Map(
    race.lanes.filter((lane) => messages.get(lane)).map((lane) => [lane, savedTree(race.context, lane.id)]),
  );
  await preflight(race);
  assertBudgetLeft(record.state, [...reviewed.keys()]);
  for (const [lane, tree] of reviewed) {
    assertTakes(lane, messages.get(lane) ?? '');
    await project.store.pin(pinOwnerOf(record.state), `${lane.id}-reviewed-${tree}`, tree);
  }
  await race.rounds.start(record.state.tasks.at(-1) ?? '', () => {
    for (const [lane, tree] of reviewed) {
      record.add({ type: 'lane_configured', data: { id: lane.id, reviewed: tree } });
      lane.accept({ text: messages.get(lane) ?? '', attachments: [], questions: [] }, 'follow_up');
    }
    record.add({ type: 'comments_removed', data: ids });
  });
}

async function resolve(race: OwnedRace, command: CommandOf<'resolve'>): Promise<void> {
  const { record } = race.context;
  const lane = laneNamed(race, command.lane);
  assertIdle(race, 'resolve a conflict');
  if (isInPlace(record.state))
    throw new RefusedError('this lane works in your own folder, so it has no conflict with it');
  await preflight(race);
  assertBudgetLeft(record.state, [lane]);
  await captureEdits(race);
  const text = await bringLaneUp(race.context, lane);
  await race.rounds.start(text, () => text && lane.accept({ text, attachments: [], questions: [] }, 'steer'));
}

function assertTakes({ worker }: Lane, message: string): void {
  assertDeliverable(message, worker?.plan ? [worker.plan] : []);
}

/** After a landing the other lanes are on code that the user has left behind. */
function assertNotLanded({ context: { record }, lanes }: OwnedRace): void {
  const lane = landedLanes(record.state.landings).at(-1);
  if (lane === undefined || lanes.length === 1) return;
  throw new RefusedError(
    `lane ${lane} has been landed, and the other lanes do not have its work`,
    ['go on with that lane alone, or race again from your files'],
    { code: 'already_landed', lane },
  );
}

/** Gives each lane its worker, or throws a UsageError for whatever would keep one or the check from starting. */
async function preflight({ context, workspaces, lanes, rounds, examiner, drivers }: OwnedRace): Promise<void> {
  const { record, config } = context;
  if (lanes.every(({ worker }) => worker)) return;
  const { kind, scripted, base, settings } = record.state;
  if (kind === 'conversation') throw new UsageError("worker: a conversation's turn must name one");
  if (scripted && base) throw new UsageError('a scripted race cannot take another turn', ['run the demo again']);
  if (!base && settings.stopWhenProven && !rounds.checks.check) {
    throw new UsageError('--stop-when-proven needs a check to prove a lane, and this race has none', [
      'give one with --check CMD',
    ]);
  }
  if (!base) await workspaces.assertUsable();
  const { workers, notices } = await raceWorkers(context, rounds.checks.check, drivers);
  const examinerNotices = examiner.preflight();
  for (const lane of lanes) {
    const { worker, posture } = workers[lane.id] as (typeof workers)[string];
    await lane.useWorker(worker);
    record.add({ type: 'lane_configured', data: { id: lane.id, posture } });
  }
  record.add({
    type: 'launch',
    data: [
      ...config.warnings,
      ...(scripted ? [SCRIPTED] : [...notices, ...examinerNotices, ...(await unboundCostNotes(context, lanes))]),
      rounds.checks.describe(),
    ],
  });
}

async function configure(race: OwnedRace, command: CommandOf<'configure'>): Promise<void> {
  const { record } = race.context;
  const { settings = {}, budget, laneBudget, routing = record.state.routing } = command;
  const given: Settings = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
  if (Object.keys(given).length > 0) {
    assertNotBusy(race, 'change its settings');
    const before = record.state.settings;
    record.add({ type: 'configured', data: { settings: { ...before, ...given } } });
    await race.rounds.renewChecks().catch((error) => {
      record.add({ type: 'configured', data: { settings: before } });
      throw error;
    });
  }
  if (budget || routing !== record.state.routing) {
    record.add({ type: 'configured', data: { routing, budget: { ...record.state.budget, ...budget } } });
  }
  for (const lane of laneBudget ? record.state.lanes : []) {
    record.add({ type: 'lane_configured', data: { id: lane.id, budget: { ...lane.budget, ...laneBudget } } });
  }
  if (budget || laneBudget) await budgetsChanged(race);
}

async function budgetsChanged({ context, lanes, budgets }: OwnedRace): Promise<void> {
  budgets.watchClock();
  for (const data of await unboundCostNotes(context, lanes)) context.record.add({ type: 'notice', data });
}

async function captureEdits({ context: { record }, lanes }: OwnedRace): Promise<void> {
  for (const { id, state, workspace } of record.state.base ? lanes : []) {
    if (!isBusy(state) && (await workspace.captureEdits()))
      record.addToLane(id, { type: 'system', data: EDITED_BY_HAND });
  }
}

function laneNamed({ context, lanes }: OwnedRace, name: string): Lane {
  const { id } = findLane(context.record.state.lanes, name);
  return lanes.find((lane) => lane.id === id) as Lane;
}

function assertNotBusy({ context }: OwnedRace, action: string): void {
  const { phase, kind } = context.record.state;
  if (phase === 'idle') return;
  throw new RefusedError(`cannot ${action} while the ${kind} is ${phase}`, ['wait for it, or cancel it'], {
    code: 'race_busy',
  });
}

function assertIdle(race: OwnedRace, action: string): void {
  assertNotBusy(race, action);
  if (!race.context.record.state.base) throw new RefusedError(`cannot ${action} before the first task`);
}
