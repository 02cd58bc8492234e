import { lanesAndExaminer, type RaceLane } from '../../cohort/state/race-state.ts';
import type { LaneEvent } from '../../events/lane-event.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import { Viewport } from '../scroll/viewport.ts';
import type { Mouse } from '../terminal/input.ts';
import { type Line, span } from '../text/line.ts';
import { safeLine } from '../text/safe.ts';
import { laneStyle, type Theme } from '../theme/theme.ts';
import type { ToolItem, TranscriptItem } from '../transcript/item.ts';
import { Transcript } from '../transcript/transcript.ts';

/** A few thousand lines. The journal has the rest, and the pager reads it from there. */
const SCROLLBACK_CHARS = 500_000;

/** A lane as the screen holds it. The examiner's comes after those of the lanes. */
export class Pane {
  readonly workdir: string;
  readonly transcript: Transcript;
  readonly viewport: Viewport<TranscriptItem>;
  readonly index: number;
  readonly #race: RaceClient;

  constructor(race: RaceClient, index: number) {
    this.#race = race;
    this.index = index;
    this.workdir = race.workdirOf(this.lane.id);
    this.transcript = new Transcript(SCROLLBACK_CHARS, this.workdir);
    this.viewport = new Viewport(this.transcript, 'end');
    // Several lanes would each say the same, so for them it is a launch notice.
    if (race.state.lanes.length === 1 && index === 0) this.transcript.say('note', this.lane.posture);
  }

  get lane(): RaceLane {
    return lanesAndExaminer(this.#race.state)[this.index] as RaceLane;
  }

  style(theme: Theme): string {
    return laneStyle(theme, this.index);
  }

  name(theme: Theme): Line {
    const style = this.style(theme);
    return [span(this.lane.id, style ? `1;${style}` : '1'), span(` ${safeLine(this.lane.label)}`, style)];
  }

  add(event: LaneEvent): void {
    this.transcript.add(event);
    if (event.type === 'waiting' || event.type === 'turn_start') this.viewport.follow();
  }

  /** The latest calls, oldest first. */
  toolCalls(count: number): ToolItem[] {
    const calls: ToolItem[] = [];
    const { first, end } = this.transcript;
    const wanted = Math.min(count, this.lane.state.toolCalls);
    for (let index = end - 1; index >= first && calls.length < wanted; index--) {
      const item = this.transcript.at(index);
      if (item?.kind === 'tool') calls.unshift(item);
    }
    return calls;
  }

  onMouse(mouse: Mouse): void {
    this.viewport.onMouse(mouse);
    if (mouse.action === 'press') this.transcript.toggle(this.viewport.indexOnRow(mouse.y) ?? -1);
  }
}
