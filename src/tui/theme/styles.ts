import { isUnprovenWin } from '../../verdict/ranking/outcome.ts';
import type { Verdict } from '../../verdict/verdict.ts';
import { blend, type Line, type Style, span } from '../text/line.ts';
import type { Theme } from './theme.ts';

export function verdictStyle(verdict: Verdict | null, theme: Theme): Style {
  const styles = { winner: theme.good, tie: theme.warn, none_passed: theme.bad, unverified: '' };
  return blend(theme.strong, isUnprovenWin(verdict) ? theme.warn : styles[verdict?.verdict ?? 'unverified']);
}

export function changeCounts(lines: { added: number; removed: number } | null, theme: Theme): Line {
  if (!lines) return [span('–')];
  return [span(`+${lines.added}`, theme.good), span(` -${lines.removed}`, theme.bad)];
}
