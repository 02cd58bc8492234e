import { useState } from 'react';
import type { CommandOf } from '../../lanes/race/command.ts';
import { readAttachments } from '../api/attachments.ts';
import { store, stored, useStored } from './use-stored.ts';

export type Message = Pick<CommandOf<'send'>, 'text' | 'attachments'>;

export interface Draft {
  text: string;
  setText(text: string): void;
  /** Unlike the text, they do not outlast a reload. */
  files: File[];
  setFiles(files: File[]): void;
  /** Empties the box at once, so that the user can type on. If `deliver` fails, the message comes back. */
  send(deliver: (message: Message) => Promise<unknown>): Promise<void>;
  /** Hands what has been typed since to another box. */
  moveTo(name: string): void;
}

/** What is in the message box with this name. */
export function useDraft(name: string): Draft {
  const key = `draft:${name}`;
  const [text, setText] = useStored(key, '');
  const [files, setFiles] = useState<File[]>([]);
  return {
    text,
    setText: (typed) => setText(typed || null),
    files,
    setFiles,
    async send(deliver) {
      if (!text.trim()) return;
      setText(null);
      setFiles([]);
      try {
        await deliver({ text, attachments: await readAttachments(files) });
      } catch (error) {
        setText([text, stored(key)].filter(Boolean).join('\n'));
        setFiles((since) => [...files, ...since]);
        throw error;
      }
    },
    moveTo(other) {
      store(`draft:${other}`, stored(key));
      setText(null);
    },
  };
}
