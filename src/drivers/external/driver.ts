import { resolve } from 'node:path';
import { describeError, UsageError } from '../../events/errors.ts';
import type { Exit } from '../../process/child.ts';
import { readPaced } from '../../process/paced-reader.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { AgentDriver, type AgentResult, NEW_CONTEXT } from '../agent/agent-driver.ts';
import { type AgentOptions, type AgentProcess, fillIn, launch } from '../agent/launch.ts';
import { type AgentTurn, type Ending, failure } from '../agent/turn.ts';
import { StreamJsonTranslation } from './stream-json.ts';
import { translateText } from './text.ts';
import type { Translation, TranslationContext } from './translation.ts';

const TRANSLATIONS = {
  'stream-json': (context: TranslationContext): Translation => new StreamJsonTranslation(context),
  text: translateText,
};

/** A saved session may come from an imported cohort, and its id becomes an argument. It must not look like a flag. */
const SESSION_ID = /^\w[\w.-]*$/;

/** An agent that is started afresh for each turn, and prints stream-json or text. */
export class ExternalAgentDriver extends AgentDriver {
  tools: readonly string[] = [];
  readonly #options: AgentOptions;
  readonly #translate: (context: TranslationContext) => Translation;

  constructor(profile: ExternalProfile, options: AgentOptions) {
    super(profile);
    if (profile.protocol === 'acp') throw new UsageError(`profile "${profile.name}" speaks ACP`, ['use AcpDriver']);
    this.#translate = TRANSLATIONS[profile.protocol];
    this.#options = { ...options, workdir: resolve(options.workdir) };
  }

  protected async work(task: string, turn: AgentTurn): Promise<AgentResult> {
    const { resumeArgs } = this.profile;
    const { id = '', costUsd = 0 } = this.session ?? {};
    if (resumeArgs && SESSION_ID.test(id)) {
      const { outcome, began } = await this.#run(task, turn, { args: fillIn(resumeArgs, { session: id }), costUsd });
      // An agent that has lost the session fails before it begins, and so before it has spent anything.
      if (began || outcome.error === null || turn.stoppedBy) return outcome;
    }
    if (resumeArgs && this.hasEarlierTurns) turn.note(NEW_CONTEXT);
    return (await this.#run(task, turn, null)).outcome;
  }

  async #run(
    task: string,
    turn: AgentTurn,
    resume: { args: string[]; costUsd: number } | null,
  ): Promise<{ outcome: AgentResult; began: boolean }> {
    const { profile } = this;
    const command = [...fillIn(profile.command, { task, workdir: this.#options.workdir }), ...(resume?.args ?? [])];
    const agent = launch(profile, command, { ...this.#options, input: profile.stdin ? task : undefined });
    const earlierCostUsd = resume?.costUsd ?? null;
    const translation = this.#translate({ emit: turn.emit, earlierCostUsd, loginHint: profile.loginHint });

    readPaced(agent.child.stdout, agent.child.gone, (text) => {
      try {
        translation.feed(text);
      } catch (error) {
        turn.stop(failure(describeError(error)));
      }
      this.#updateFrom(translation);
      return turn.events.drained();
    });
    void turn.stopped.then(agent.child.stop);

    const exit = await agent.child.exited;
    const { ending, ...rest } = translation.finish();
    this.#updateFrom(translation);
    const outcome = { ...rest, ...(turn.stoppedBy ?? endingOf(agent, exit, ending)) };
    return { outcome, began: translation.session !== null || Boolean(rest.turnCount) };
  }

  #updateFrom({ progress, session, tools }: Translation): void {
    this.progress = progress;
    if (!session) return;
    this.session = session;
    this.tools = tools;
  }
}

/** A failure that the agent reported is used as it is. A reported success counts only with exit status 0. */
function endingOf(agent: AgentProcess, exit: Exit, said: Ending | null): Ending {
  if (said && (said.error !== null || exit.code === 0)) return said;
  return agent.crash(exit, said ? '' : ' without a result');
}
