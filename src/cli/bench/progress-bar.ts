import type { FinishedRace } from '../../bench/finished-race.ts';
import type { BenchProgress } from '../../bench/schedule.ts';
import { showCost } from '../../events/figure.ts';
import { oneLine } from '../../events/plain-text.ts';
import { say } from '../print.ts';

const BAR_WIDTH = 20;
const ERASE_LINE = '\r\x1b[K';

function raceLine({ task, repeat, runs }: FinishedRace, labels: readonly string[]): string {
  const outcomes = runs.map((run, lane) => `${labels[lane]} ${run.outcome}`).join(', ');
  const error = runs.find((run) => run.outcome === 'error');
  return `${oneLine(task, 60)} #${repeat}: ${outcomes}${error ? `\n  ${oneLine(error.why, 200)}` : ''}`;
}

/** Progress on stderr: a line for each race and, on a terminal, a bar that stays below them. */
export class ProgressBar {
  readonly #labels: readonly string[];
  readonly #budget: string;
  #bar = '';
  #warned = false;

  constructor(labels: readonly string[], maxCost: number | undefined) {
    this.#labels = labels;
    this.#budget = maxCost === undefined ? '' : ` of ${showCost({ value: maxCost, partial: false })}`;
  }

  readonly say = (text: string): void => {
    this.#draw('');
    say(text);
    this.#draw(this.#bar);
  };

  readonly update = ({ done, total, spent, latest }: BenchProgress): void => {
    if (this.#budget && spent.partial && !this.#warned) {
      this.#warned = true;
      this.say('warning: some cost goes unreported, and --budget cannot count it');
    }
    const figures = `${done}/${total} races, ${showCost(spent)}${this.#budget} spent`;
    const filled = Math.floor((BAR_WIDTH * done) / total);
    this.#bar = `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${figures}`;
    if (latest) this.say(`${process.stderr.isTTY ? '' : `[${figures}] `}${raceLine(latest, this.#labels)}`);
    else this.#draw(this.#bar);
  };

  close(): void {
    this.#draw('');
  }

  #draw(bar: string): void {
    // A bar that wrapped could not be erased.
    if (process.stderr.isTTY) process.stderr.write(ERASE_LINE + bar.slice(0, (process.stderr.columns || 80) - 1));
  }
}
