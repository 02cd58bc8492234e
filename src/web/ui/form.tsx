import type { ReactNode } from 'react';

interface FormProps {
  className?: string;
  onSubmit(): void;
  children: ReactNode;
}

export function Form({ className, onSubmit, children }: FormProps): ReactNode {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        // A dialog's form may belong to a button inside another form.
        event.stopPropagation();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}
