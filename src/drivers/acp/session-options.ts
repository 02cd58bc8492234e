import type { ClientContext } from '@agentclientprotocol/sdk';
import { type Effort, nearestEffort, noEffortSetting } from '../../events/effort.ts';
import { UsageError } from '../../events/errors.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { alternatives } from '../../profiles/config/suggest.ts';
import { isRefusal } from './errors.ts';
import { type ConfigOption, optionFor, type SessionState, sessionSchema } from './messages.ts';

/** Sets a session's mode, model and effort. Gives the model that it then has, and what could not be set. */
export async function chooseOptions(
  agent: ClientContext,
  state: SessionState & { sessionId: string },
  { name, acp: { mode, model } = {} }: ExternalProfile,
  effort: Effort | undefined,
): Promise<{ model: string | null; notes: string[] }> {
  const { sessionId, modes, models } = state;
  let options = state.configOptions;
  const set = async ({ id, currentValue }: ConfigOption, value: string): Promise<void> => {
    if (value === currentValue) return;
    const reply = await agent.request('session/set_config_option', { sessionId, configId: id, value });
    options =
      sessionSchema.parse(reply).configOptions ??
      options?.map((it) => (it.id === id ? { ...it, currentValue: value } : it));
  };

  if (mode && mode !== modes?.currentModeId && modes?.availableModes.some(({ id }) => id === mode)) {
    await agent.request('session/set_mode', { sessionId, modeId: mode });
  }
  if (model) {
    const option = optionFor('model', options);
    const chosen = option ? set(option, model) : agent.request('session/set_model', { sessionId, modelId: model });
    await chosen.catch((error) => {
      if (!isRefusal(error)) throw error;
      throw new UsageError(
        `${name} refused the model "${model}"`,
        option ? alternatives(model, option.options, 'models') : [],
      );
    });
  }
  // Which levels there are depends on the model.
  const levels = optionFor('thought_level', options);
  const level = effort && levels && nearestEffort(effort, levels.options);
  if (level) await set(levels, level);
  const lowered = `${name} has no effort "${effort}" on this model, so it uses "${level}"`;
  return {
    model: optionFor('model', options)?.currentValue ?? model ?? models?.currentModelId ?? null,
    notes: level === effort ? [] : [level ? lowered : noEffortSetting(name)],
  };
}
