// Apart from the schemas, because the page folds with this and does not load zod.
import type { LaneSettings, RaceDefinition } from './definition.ts';

/** The examiner's turn is recorded as a lane's is, under this name. */
export const EXAMINER = 'examiner';

export function newLaneSettings(spec: LaneSettings['spec'], custom = false): LaneSettings {
  const { id, label, budget } = spec;
  return {
    id,
    label,
    spec,
    custom,
    budget,
    posture: '',
    tools: [],
    ready: false,
    setup: null,
    worker: '',
    workers: [],
  };
}

/** Someone is waiting for the answer, so this is far less than a race allows. */
const CONVERSATION_CHECK_TIMEOUT_S = 120;

/** A conversation before its first turn. Each turn then names its worker. */
export function conversationDefinition(id: string, source: string, subdir: string, createdAt: string): RaceDefinition {
  const nobody = {
    kind: 'external',
    id: 'A',
    label: '',
    model: '',
    preset: 'external',
    profile: '',
    budget: {},
  } as const;
  return {
    ...{ id, source, subdir, createdAt },
    kind: 'conversation',
    isolation: 'inplace',
    routing: 'broadcast',
    settings: { checkTimeoutS: CONVERSATION_CHECK_TIMEOUT_S },
    budget: {},
    activeS: 0,
    origin: null,
    imported: false,
    scripted: false,
    lanes: [newLaneSettings(nobody)],
  };
}
