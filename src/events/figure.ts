/** A sum, and whether any part of it was not reported. */
export interface Figure {
  /** Null until some part is reported. */
  value: number | null;
  /** Some part went unreported, so the true figure is at least `value`. */
  partial: boolean;
}

export const NO_FIGURE: Readonly<Figure> = Object.freeze({ value: null, partial: false });

export function addFigures(a: Figure, b: Figure): Figure {
  const value = a.value === null && b.value === null ? null : (a.value ?? 0) + (b.value ?? 0);
  return { value, partial: a.partial || b.partial };
}

/** Null for a partial figure, which must not be compared with another. */
export function exactValue({ value, partial }: Figure): number | null {
  return partial ? null : value;
}

function show({ value, partial }: Figure, format: (value: number) => string): string {
  if (value === null || (partial && value === 0)) return '–';
  return `${partial ? '≥' : ''}${format(value)}`;
}

export function showCost(cost: Figure): string {
  return show(cost, (usd) => `$${usd.toFixed(usd < 1 ? 4 : 2)}`);
}

export function showCount(count: Figure): string {
  return show(count, (n) => {
    if (n < 1000) return String(n);
    return n < 999_950 ? `${(n / 1000).toFixed(1)}k` : `${(n / 1e6).toFixed(1)}M`;
  });
}

export function showSeconds(seconds: number): string {
  if (seconds < 59.95) return `${seconds.toFixed(1)}s`;
  const whole = Math.round(seconds);
  const pair = (major: number, minor: number, units: string): string =>
    `${major}${units[0]}${String(minor).padStart(2, '0')}${units[1]}`;
  if (whole < 3600) return pair(Math.floor(whole / 60), whole % 60, 'ms');
  return pair(Math.floor(whole / 3600), Math.floor(whole / 60) % 60, 'hm');
}
