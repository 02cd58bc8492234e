import { keyOfCharacter, keyOfSequence } from './key-names.ts';

export interface Key {
  type: 'key';
  /** As config spells it: `a`, `A`, `space`, `ctrl+r`, `shift+tab`. */
  name: string;
  /** What the key types, if anything. */
  text?: string;
}

export interface Mouse {
  type: 'mouse';
  action: 'press' | 'drag' | 'wheel-up' | 'wheel-down';
  x: number;
  y: number;
}

export type Input = Key | Mouse | { type: 'paste'; text: string } | { type: 'background'; light: boolean };

const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|O[A-Z]|\]\d[^\x07\x1b]*(?:\x07|\x1b\\))/y;
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|O|\](?:\d[^\x07\x1b]*\x1b?)?)?$/y;
const ONLY_TEXT = /^[^\x00-\x08\x0b\x0e-\x1f\x7f]+$/;
/** Nobody types text, Enter and more text within one read: this is a terminal that does not mark its pastes. */
const SEVERAL_LINES = /[^\r\n][\r\n]+[^\r\n]|[^\r\n]\r\n/;
/** A read of this size may be only the part of a paste that fitted the terminal's buffer. */
const FULL_READ_BYTES = 1000;
const MOUSE_ACTIONS: Record<number, Mouse['action']> = { 0: 'press', 32: 'drag', 64: 'wheel-up', 65: 'wheel-down' };

function matchAt(pattern: RegExp, text: string, index: number): string | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0];
}

function pasteOf(text: string): Input {
  return { type: 'paste', text: text.replace(/\r\n?/g, '\n') };
}

function inputOfSequence(sequence: string): Input | null {
  const mouse = sequence.match(/^\x1b\[<(\d+);(\d+);(\d+)M/);
  if (mouse) {
    const action = MOUSE_ACTIONS[Number(mouse[1])];
    return action ? { type: 'mouse', action, x: Number(mouse[2]) - 1, y: Number(mouse[3]) - 1 } : null;
  }
  const colour = sequence.match(/^\x1b\]11;rgba?:(\w\w)\w*\/(\w\w)\w*\/(\w\w)/);
  if (colour) {
    const [red = 0, green = 0, blue = 0] = colour.slice(1).map((hex) => Number.parseInt(hex, 16));
    return { type: 'background', light: 0.3 * red + 0.59 * green + 0.11 * blue > 127 };
  }
  if (sequence.startsWith('\x1b[?997;')) return { type: 'background', light: sequence.endsWith('2n') };
  const name = keyOfSequence(sequence);
  return name ? { type: 'key', name } : null;
}

/** Turns what a terminal sends into keys, pastes and mouse actions. A sequence may be split over several reads. */
export class InputDecoder {
  #held = '';
  #pasted: string | null = null;
  /** The read so far of a long paste that is not marked. It ends when nothing more comes. */
  #unmarked = '';

  /** True when more may be on its way: the rest of a sequence that begins like Escape, or of an unmarked paste. */
  get undecided(): boolean {
    return this.#unmarked !== '' || (this.#pasted === null && this.#held !== '');
  }

  decode(chunk: string): Input[] {
    const text = this.#held + chunk;
    this.#held = '';
    if (this.#pasted === null && ONLY_TEXT.test(text)) {
      if (this.#unmarked || Buffer.byteLength(text) >= FULL_READ_BYTES) {
        this.#unmarked += text;
        return [];
      }
      if (SEVERAL_LINES.test(text)) return [pasteOf(text)];
    }
    const inputs = this.#endUnmarked();
    for (let index = 0; index < text.length; ) {
      index = this.#pasted === null ? this.#readKey(text, index, inputs) : this.#readPaste(text, index, inputs);
    }
    return inputs;
  }

  /** Nothing more came, so what is held was typed. */
  flush(): Input[] {
    if (this.#unmarked || !this.undecided) return this.#endUnmarked();
    const typed = this.#held.slice(1);
    this.#held = '';
    return typed.length > 1 ? [] : [{ type: 'key', name: typed ? `alt+${typed}` : 'escape' }];
  }

  #endUnmarked(): Input[] {
    const text = this.#unmarked;
    this.#unmarked = '';
    return text ? [pasteOf(text)] : [];
  }

  #readKey(text: string, index: number, inputs: Input[]): number {
    const sequence = matchAt(SEQUENCE, text, index);
    if (sequence) {
      if (sequence === PASTE_START) this.#pasted = '';
      const input = inputOfSequence(sequence);
      if (input) inputs.push(input);
      return index + sequence.length;
    }
    this.#held = matchAt(UNFINISHED, text, index) ?? '';
    if (this.#held) return text.length;
    const withAlt = text[index] === '\x1b' && text[index + 1] !== '\x1b';
    const start = withAlt ? index + 1 : index;
    const character = String.fromCodePoint(text.codePointAt(start) ?? 0);
    const name = keyOfCharacter(character);
    if (withAlt) inputs.push({ type: 'key', name: `alt+${name}` });
    else inputs.push(/\p{Cc}/u.test(character) ? { type: 'key', name } : { type: 'key', name, text: character });
    return start + character.length;
  }

  #readPaste(text: string, index: number, inputs: Input[]): number {
    const end = text.indexOf(PASTE_END, index);
    if (end >= 0) {
      inputs.push(pasteOf(this.#pasted + text.slice(index, end)));
      this.#pasted = null;
      return end + PASTE_END.length;
    }
    // The end mark itself may be split.
    const safe = Math.max(index, text.length - PASTE_END.length);
    this.#pasted += text.slice(index, safe);
    this.#held = text.slice(safe);
    return text.length;
  }
}
