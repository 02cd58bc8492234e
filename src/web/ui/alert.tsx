import { Children, type ReactNode } from 'react';
import { plainText } from '../../events/plain-text.ts';
import { Icon } from './icon.tsx';

interface AlertProps {
  text: string | null | undefined;
  tone?: 'bad' | 'warn';
  /** The way out. */
  children?: ReactNode;
}

export function Alert({ text, tone = 'bad', children }: AlertProps): ReactNode {
  if (!text) return null;
  return (
    <div className={`alert ${tone}`} role="alert">
      <Icon name="alert" />
      <p>{withCode(text)}</p>
      {children}
    </div>
  );
}

/** One of Chimera's own sentences, in which backticks mark a command. */
export function withCode(text: string): ReactNode {
  const parts = plainText(text).split(/`([^`\n]+)`/);
  return Children.toArray(parts.map((part, at) => (at % 2 === 1 ? <code>{part}</code> : part)));
}
