import { store, stored, useStored } from './use-stored.ts';

export interface Draft {
  text: string;
  setText(text: string): void;
  /** Empties the box at once, so that the user can type on. If `deliver` fails, the text comes back. */
  send(deliver: (text: string) => Promise<unknown>): Promise<void>;
  /** Hands what has been typed since to another box. */
  moveTo(name: string): void;
}

/** The text of the message box with this name. */
export function useDraft(name: string): Draft {
  const key = `draft:${name}`;
  const [text, setText] = useStored(key, '');
  return {
    text,
    setText: (typed) => setText(typed || null),
    async send(deliver) {
      if (!text.trim()) return;
      setText(null);
      await deliver(text).catch((error) => {
        setText([text, stored(key)].filter(Boolean).join('\n'));
        throw error;
      });
    },
    moveTo(other) {
      store(`draft:${other}`, stored(key));
      setText(null);
    },
  };
}
