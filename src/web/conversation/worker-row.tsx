import type { ReactNode } from 'react';
import { Choices } from '../ui/choices.tsx';
import type { Doctor } from './settings.ts';

interface WorkerRowProps {
  /** Those that can run on this machine. */
  agents: Doctor['external_agents'];
  value: string | null;
  onChange(provider: string | null): void;
}

export function WorkerRow({ agents, value, onChange }: WorkerRowProps): ReactNode {
  if (agents.length === 0) return null;
  const options = [
    { value: null, content: 'Chimera', hint: 'Chimera’s own loop, under all of its guards' },
    ...agents.map(({ key, label, command }) => ({ value: key, content: label, hint: command })),
  ];
  return <Choices label="Worker" options={options} value={value} onChange={onChange} />;
}
