import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { type AgentTurn, failure } from './turn.ts';

const TICK_S = 1;
const NOTE_AFTER_S = 60;

/**
 * Says when an agent has printed nothing for a minute, and ends its turn at the profile's limit. It counts ticks and
 * reads no clock, so time in which Chimera was suspended or the machine asleep is left out. Returns the way to end it.
 */
export function watchSilence(turn: AgentTurn, { name, silenceS }: ExternalProfile): () => void {
  const tickS = Math.min(TICK_S, silenceS ?? TICK_S);
  const timer = setInterval(() => {
    const silentS = turn.silentTicks++ * tickS;
    if (silentS === NOTE_AFTER_S && !turn.isInCall) turn.note(`${name} has been silent for a minute`);
    if (!silenceS || silentS < silenceS) return;
    const hint = `to allow more, set silence under [external_agents.${name}] in config.toml`;
    turn.stop({ ...failure(`${name} timed out: it printed nothing for ${silenceS} s`, hint), reason: 'timeout' });
  }, tickS * 1000);
  return () => clearInterval(timer);
}
