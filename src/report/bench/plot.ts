import { html } from 'hono/html';
import type { BenchLane } from '../../bench/bench-report.ts';
import { exactValue } from '../../events/figure.ts';
import { listed } from '../../verdict/ranking/phrases.ts';
import type { Markup } from '../page.ts';
import { clip } from '../table.ts';

const [TOP, BOTTOM] = [20, 320];
/** The plot stretches to the page and its text does not. Labels are placed for a phone, where they are closest. */
const NARROWEST = 260;
const LINE_HEIGHT = 16;
const LETTER_WIDTH = 7;
/** The golden angle, which keeps any number of colours far apart. */
const HUE_STEP = 137.5;

interface PlotPoint {
  label: string;
  cost: number;
  rate: number;
  interval: BenchLane['interval'];
}

interface LabelBox {
  x: number;
  y: number;
  width: number;
}

const yOf = (rate: number): number => Math.round(BOTTOM - rate * (BOTTOM - TOP));

/** Round values from 0 to `most` or just past it. */
function ticksUpTo(most: number): number[] {
  const unit = 10 ** Math.floor(Math.log10(most / 5));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit * 5 >= most) ?? 10);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) => Number((index * step).toPrecision(2)));
}

/** `wanted`, or the nearest line towards the middle of the plot on which no other label or point stands. */
function freeBox(wanted: LabelBox, taken: readonly LabelBox[]): LabelBox {
  const step = wanted.y < (TOP + BOTTOM) / 2 ? LINE_HEIGHT : -LINE_HEIGHT;
  const box = { ...wanted };
  const overlaps = (other: LabelBox): boolean =>
    Math.abs(other.y - box.y) < LINE_HEIGHT && other.x < box.x + box.width && box.x < other.x + other.width;
  while (taken.some(overlaps)) box.y += step;
  return box;
}

function plot(points: readonly PlotPoint[]): Markup {
  const ticks = ticksUpTo(Math.max(0.001, ...points.map((point) => point.cost)));
  const xOf = (cost: number): number => (cost / Math.max(...ticks)) * NARROWEST;
  const across = (cost: number): string => `${((100 * cost) / Math.max(...ticks)).toFixed(1)}%`;
  const taken = points.map(({ cost, rate }): LabelBox => ({ x: xOf(cost) - 5, y: yOf(rate) + 4, width: 10 }));
  const digits = Math.max(2, -Math.floor(Math.log10(ticks[1] ?? 1)));

  const marks = points.map(({ label, cost, rate, interval: [low, high] }, index) => {
    const [x, name] = [across(cost), clip(label, 18)];
    const [width, isRight] = [name.length * LETTER_WIDTH, xOf(cost) > NARROWEST / 2];
    const box = freeBox({ x: xOf(cost) + (isRight ? -10 - width : 10), y: yOf(rate) + 4, width }, taken);
    taken.push(box);
    return html`<g class="point" style="--hue: ${(255 + index * HUE_STEP) % 360}"><title>${label}</title>
<line x1="${x}" x2="${x}" y1="${yOf(low)}" y2="${yOf(high)}"/><circle cx="${x}" cy="${yOf(rate)}" r="5"/>
<text x="${x}" dx="${isRight ? -10 : 10}" y="${box.y}" text-anchor="${isRight ? 'end' : 'start'}">${name}</text></g>`;
  });
  const rates = [0, 0.25, 0.5, 0.75, 1].map(
    (rate) => html`<line x1="0" x2="100%" y1="${yOf(rate)}" y2="${yOf(rate)}"/>
<text x="-10" y="${yOf(rate) + 4}" text-anchor="end">${rate * 100}%</text>`,
  );
  const costs = ticks.map(
    (cost) => html`<text x="${across(cost)}" y="${BOTTOM + 22}" text-anchor="middle">$${cost.toFixed(digits)}</text>`,
  );

  return html`<svg height="372" role="img" aria-label="Pass rate against the cost of a run">
${rates}${costs}<text x="50%" y="${BOTTOM + 46}" text-anchor="middle">mean cost of a run</text>
${marks}</svg>`;
}

/** Pass rate against cost. A lane whose cost is partly unknown would look too cheap, so it is listed and not drawn. */
export function costPlot(lanes: readonly BenchLane[]): Markup {
  const points = lanes.flatMap(({ label, pass_rate: rate, interval, cost_per_run }): PlotPoint[] => {
    const cost = exactValue(cost_per_run);
    return cost === null || rate === null ? [] : [{ label, cost, rate, interval }];
  });
  const missing = lanes.map(({ label }) => label).filter((label) => !points.some((point) => point.label === label));
  return html`${points.length > 0 && plot(points)}
<p class="note">${points.length > 0 && 'Higher and further left is better. Each line is a 95% range. '}
${missing.length > 0 && `Not drawn, because the cost is incomplete or no run was graded: ${listed(missing)}.`}</p>`;
}
