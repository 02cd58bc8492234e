import type { ReactNode } from 'react';
import { useResource } from '../hooks/use-resource.ts';
import { Icon } from '../ui/icon.tsx';
import type { Settings } from './settings.ts';

/** What holds for the next turn. The server words it, since only the server knows what it can enforce. */
export function PostureLine({
  settings: { provider, reach },
  workspace,
}: {
  settings: Settings;
  workspace: string;
}): ReactNode {
  const { data, error } = useResource('post /api/code/posture', {
    body: { provider, reach, workspace: workspace || null },
  });
  return (
    <p className="posture" role="status" aria-label="Posture">
      <Icon name={error ? 'alert' : 'shield'} />
      <span>{error ?? data?.line}</span>
    </p>
  );
}
