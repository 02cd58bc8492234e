import { type FocusEvent, type KeyboardEvent, type ReactNode, type Ref, type SyntheticEvent, useRef } from 'react';
import type { Draft } from '../hooks/use-draft.ts';
import { Button } from './button.tsx';

interface PromptProps {
  label: string;
  placeholder: string;
  takeFocus?: boolean;
  ref?: Ref<HTMLTextAreaElement>;
  draft: Draft;
  /** The controls under the text. */
  children: ReactNode;
}

/** A box to write to agents in, and to paste or drop files into. Enter submits its form, and Shift+Enter starts a new line. */
export function Prompt({ label, placeholder, takeFocus = true, ref, draft, children }: PromptProps): ReactNode {
  const { text, setText, files, setFiles } = draft;
  const picker = useRef<HTMLInputElement>(null);
  const attach = (event: SyntheticEvent, added: FileList | null): void => {
    if (!added?.length) return;
    event.preventDefault();
    setFiles([...files, ...added]);
  };
  return (
    <div className="prompt">
      <textarea
        // biome-ignore lint/a11y/noAutofocus: writing here is what the screen is for
        autoFocus={takeFocus}
        ref={ref}
        aria-label={label}
        placeholder={placeholder}
        rows={2}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={submitOnEnter}
        onFocus={caretAfterDraft}
        // A spreadsheet or a word processor copies a picture of the text along with it.
        onPaste={(event) => event.clipboardData.types.includes('text/rtf') || attach(event, event.clipboardData.files)}
        onDrop={(event) => attach(event, event.dataTransfer.files)}
      />
      <div className="actions attached">
        {files.map((file, at) => (
          <Button key={at} icon="cross" label={`Remove ${file.name}`} onClick={() => setFiles(files.toSpliced(at, 1))}>
            {file.name}
          </Button>
        ))}
      </div>
      <div className="prompt-controls">
        <input
          key={files.length}
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={(event) => attach(event, event.target.files)}
        />
        <Button icon="clip" look="quiet" label="Attach files" onClick={() => picker.current?.click()} />
        {children}
      </div>
    </div>
  );
}

/** A box that appears with a draft in it has its caret before that. */
function caretAfterDraft({ currentTarget: box }: FocusEvent<HTMLTextAreaElement>): void {
  if (box.selectionEnd === 0) box.setSelectionRange(box.value.length, box.value.length);
}

export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  // While an input method is composing, Enter picks a candidate.
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
