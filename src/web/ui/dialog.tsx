import type { ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { Button } from './button.tsx';

interface DialogProps {
  title: string;
  onClose(): void;
  children: ReactNode;
}

/** Closing it before it leaves the page gives the focus back to the button that opened it. */
function showModal(dialog: HTMLDialogElement): () => void {
  dialog.showModal();
  return () => dialog.close();
}

/** A question over the page. Its first button, which has the focus, closes it, and so does Escape. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  return createPortal(
    <dialog ref={showModal} className="card dialog" aria-label={title} onClose={onClose}>
      <header>
        <h2 className="spacer">{title}</h2>
        <Button icon="cross" look="quiet" label="Close" onClick={onClose} />
      </header>
      <div className="dialog-body">{children}</div>
    </dialog>,
    document.body,
  );
}
