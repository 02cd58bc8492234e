import { earlyStop } from '../../cohort/state/early-stop.ts';
import { canSkipChecks, isInPlace } from '../../cohort/state/race-state.ts';
import { showCost } from '../../events/figure.ts';
import { totalsOf } from '../../events/lane-state.ts';
import { headline, summary } from '../../report/race/findings.ts';
import { OFFER, WHICH_BEHAVIOUR } from '../../report/race/probes.ts';
import { runningChecksLine } from '../../report/race/running-checks.ts';
import type { CheckProgress } from '../../verdict/check.ts';
import { listed } from '../../verdict/ranking/phrases.ts';
import { type Line, span } from '../text/line.ts';
import { safeLine } from '../text/safe.ts';
import { clip, widthOf } from '../text/width.ts';
import { wrap } from '../text/wrap.ts';
import { verdictStyle } from '../theme/styles.ts';
import { busyMark } from './lane-status.ts';
import type { RaceViewState } from './view-state.ts';

const BAR_CELLS = 12;
const MAX_ROWS = 2;
const SKIP = '  /skip-checks';

function bar({ done, total }: CheckProgress, { app: { theme } }: RaceViewState): Line {
  const full = Math.min(BAR_CELLS, Math.round((BAR_CELLS * done) / Math.max(1, total)));
  const cells = [span('━'.repeat(full), theme.accent), span('─'.repeat(BAR_CELLS - full), theme.border)];
  return [...cells, span(` ${done}/${total} `)];
}

function progress(view: RaceViewState, width: number): Line {
  const { app, race } = view;
  const { phase, checkProgress } = race.state;
  const mark = span(`${busyMark(app.config.tui.animations)} `, app.theme.accent);
  if (!race.isBusy) return [mark, span('starting')];
  if (phase === 'preparing') return [mark, span('taking a snapshot of your files')];
  const running = safeLine(runningChecksLine(race.state, Date.now()));
  const line = [mark, ...(checkProgress ? bar(checkProgress, view) : []), span(running || 'checking')];
  return canSkipChecks(race.state) ? [...clip(line, width - SKIP.length), span(SKIP, app.theme.accent)] : line;
}

function offerToStop({ app: { theme }, race }: RaceViewState): Line {
  const stop = earlyStop(race.state);
  if (!stop || race.state.settings.stopWhenProven) return [];
  const does = ` cancels ${listed(stop.others.map(({ id }) => id))}; all work is kept`;
  return [span(`${stop.reason}. `, theme.good), span('/stop-others', theme.accent), span(does, theme.dim)];
}

/** What the examiner is doing, or else that one could settle the race. */
function examinerRow({ app: { config, keys, theme }, race }: RaceViewState): Line {
  const { phase, examiner, verdict } = race.state;
  if (phase === 'examining' && examiner) {
    const cost = showCost(totalsOf(examiner.state).costUsd);
    const doing = `${safeLine(examiner.label)} is looking for an input that tells them apart`;
    return [span(`${busyMark(config.tui.animations)} `, theme.accent), span(doing), span(` · cost ${cost}`, theme.dim)];
  }
  if (verdict?.choice) return [span(`${WHICH_BEHAVIOUR} ${keys.hints({ show_results: 'to choose' })}`, theme.warn)];
  return verdict?.open && !isInPlace(race.state) ? [span('/examine', theme.accent), span(` ${OFFER}`, theme.dim)] : [];
}

/** Under the scoreboard: how far the snapshot or the checks are, whether the race could stop, and then the verdict. */
export function banner(view: RaceViewState, width: number): Line[] {
  const { app, race } = view;
  const { verdict } = race.state;
  const lead = [span('  ')];
  if (race.state.phase === 'preparing' || race.state.phase === 'checking' || (view.isSending && !race.isBusy))
    return [clip([...lead, ...progress(view, width - widthOf(lead))], width)];
  const offer = offerToStop(view);
  if (offer.length > 0) return wrap(offer, width, { lead }).slice(0, MAX_ROWS);
  if (!verdict) return [];
  const report = race.report();
  const line = [
    span(safeLine(headline(report)), verdictStyle(verdict, app.theme)),
    span(
      `  ${app.keys.hints({ show_results: isInPlace(race.state) ? 'to review' : 'to review and land' })}  `,
      app.theme.accent,
    ),
    span(safeLine(summary(report)), app.theme.dim),
  ];
  const rows = wrap(line, width, { lead });
  const next = examinerRow(view);
  return [
    ...(rows.length <= MAX_ROWS ? rows : [clip([...lead, ...line], width)]),
    ...(next.length > 0 ? [clip([...lead, ...next], width)] : []),
  ];
}
