import type { RaceLane, RaceState } from '../../cohort/state/race-state.ts';
import { showSeconds } from '../../events/figure.ts';
import { type Activity, isBusy, type LaneState } from '../../events/lane-state.ts';
import { oneLine } from '../../events/plain-text.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import type { LaneVerdict } from '../../verdict/verdict.ts';
import { joinLines, type Line, type Span, span } from '../text/line.ts';
import { safeLine } from '../text/safe.ts';
import { clip, widthOf } from '../text/width.ts';
import type { Theme } from '../theme/theme.ts';
import { callLine } from '../transcript/tool-item.ts';

const SPINNER = '⠋⠙⠸⢰⣠⣄⡆';
const SPIN_MS = 330;
const SILENT_AFTER_S = 3;
const WORRYING_S = 60;
const DOING: Record<Exclude<Activity['kind'], 'tool'>, string> = {
  queue: 'waiting for a free place',
  setup: 'setting up',
  waiting: 'waiting for the model',
  thinking: 'thinking',
  writing: 'writing',
  saving: 'saving its work',
};

export function busyMark(animated: boolean): string {
  return animated ? SPINNER.charAt(Math.floor(Date.now() / SPIN_MS) % SPINNER.length) : '●';
}

/** Only a lane that nothing speaks against gets a tick. */
function completedStatus(judged: LaneVerdict | undefined, theme: Theme): Span {
  if (!judged?.failure) return span('✓ done', theme.good);
  return judged.check === 'failed' && !judged.fit ? span('✗ failed', theme.bad) : span('○ done', theme.warn);
}

/** A mark and a word, so that it reads without colour too. */
export function statusOf({ verdict }: RaceState, { id, state }: RaceLane, theme: Theme, busy = '●'): Span {
  const { liveness, reason, activity } = state;
  if (liveness === 'idle') return span('○ ready', theme.dim);
  if (liveness === 'queued') return span(activity?.kind === 'setup' ? `${busy} set-up` : '○ queued', theme.warn);
  if (liveness === 'running') return span(`${busy} running`, theme.accent);
  if (liveness === 'error') return span(`✗ ${safeLine(reason ?? 'error')}`, theme.bad);
  if (state.question !== null) return span('? waiting', theme.warn);
  const judged = verdict?.lanes.find((lane) => lane.id === id);
  if (reason === 'completed') return completedStatus(judged, theme);
  return span(`■ ${/budget/.test(reason ?? '') ? 'over budget' : safeLine(reason ?? 'stopped')}`, theme.warn);
}

function silenceOf(state: LaneState, theme: Theme): Line {
  const seconds = Math.floor((Date.now() - state.lastEventAt) / 1000);
  if (!isBusy(state) || seconds < SILENT_AFTER_S) return [];
  const shown = seconds < 60 ? `${seconds}s` : showSeconds(seconds);
  if (state.liveness === 'queued') return [span(shown, theme.dim)];
  return [span(`silent ${shown}`, seconds < WORRYING_S ? theme.dim : theme.warn)];
}

function doingOf({ activity }: LaneState, workdir: string): string {
  if (!activity) return '';
  return activity.kind === 'tool' ? callLine(activity.call, workdir) : safeLine(activity.doing ?? DOING[activity.kind]);
}

/** What a lane is doing now, how long it has been silent, and the files that it has changed so far. */
export function activityLine(
  { lane, workdir }: { lane: RaceLane; workdir: string },
  width: number,
  theme: Theme,
): Line {
  const { files, question } = lane.state;
  if (question !== null) return clip([span('waiting for you: ', theme.warn), span(oneLine(question, 400))], width);
  const dot = span(' · ', theme.dim);
  const doing = [span(doingOf(lane.state, workdir))];
  const silence = silenceOf(lane.state, theme);
  const changed = (text: string): Line => (files.length > 0 ? [span(text, theme.dim)] : []);
  const named = joinLines([doing, silence, changed(safeLine(files.slice(0, 12).join(' ')))], dot);
  if (files.length <= 12 && widthOf(named) <= width) return named;
  const rest = joinLines([silence, changed(counted(files.length, 'file'))], dot);
  return clip(joinLines([clip(doing, width - widthOf(rest) - (rest.length > 0 ? 3 : 0)), rest], dot), width);
}
