import type { FocusEvent, KeyboardEvent, ReactNode, Ref } from 'react';

interface PromptProps {
  label: string;
  placeholder: string;
  takeFocus?: boolean;
  ref?: Ref<HTMLTextAreaElement>;
  value: string;
  onChange(value: string): void;
  /** The controls under the text. */
  children: ReactNode;
}

/** A box to write to agents in. Enter submits its form, and Shift+Enter starts a new line. */
export function Prompt({
  label,
  placeholder,
  takeFocus = true,
  ref,
  value,
  onChange,
  children,
}: PromptProps): ReactNode {
  return (
    <div className="prompt">
      <textarea
        // biome-ignore lint/a11y/noAutofocus: writing here is what the screen is for
        autoFocus={takeFocus}
        ref={ref}
        aria-label={label}
        placeholder={placeholder}
        rows={2}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={submitOnEnter}
        onFocus={caretAfterDraft}
      />
      <div className="prompt-controls">{children}</div>
    </div>
  );
}

/** A box that appears with a draft in it has its caret before that. */
function caretAfterDraft({ currentTarget: box }: FocusEvent<HTMLTextAreaElement>): void {
  if (box.selectionEnd === 0) box.setSelectionRange(box.value.length, box.value.length);
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  // While an input method is composing, Enter picks a candidate.
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
