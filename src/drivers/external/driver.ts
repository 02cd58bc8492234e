import { resolve } from 'node:path';
import { describeError, UsageError } from '../../events/errors.ts';
import type { Exit } from '../../process/child.ts';
import { readPaced } from '../../process/paced-reader.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { AgentDriver, NEW_CONTEXT, type Outcome } from '../agent/agent-driver.ts';
import { type AgentOptions, type AgentProcess, fillIn, launch } from '../agent/launch.ts';
import { type AgentTurn, type Ending, failure } from '../agent/turn.ts';
import { StreamJsonTranslation } from './stream-json.ts';
import { translateText } from './text.ts';
import type { Translation, TranslationContext } from './translation.ts';

const TRANSLATIONS = {
  'stream-json': (context: TranslationContext): Translation => new StreamJsonTranslation(context),
  text: translateText,
};

/** A saved session may come from an imported cohort, and its id becomes an argument. It must not pass for a flag. */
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

  protected async work(task: string, turn: AgentTurn): Promise<Outcome> {
    const { resumeArgs } = this.profile;
    const { id = '', costUsd = 0 } = this.session ?? {};
    if (resumeArgs && SESSION_ID.test(id)) {
      const { outcome, began } = await this.#run(task, turn, { args: fillIn(resumeArgs, { session: id }), costUsd });
      // An agent that has lost the session fails before it begins, and so before it has spent anything.
      if (began || outcome.error === null || turn.stoppedBy) return outcome;
    }
    if (resumeArgs && this.hasPast) turn.note(NEW_CONTEXT);
    return (await this.#run(task, turn, null)).outcome;
  }

  async #run(
    task: string,
    turn: AgentTurn,
    resume: { args: string[]; costUsd: number } | null,
  ): Promise<{ outcome: Outcome; began: boolean }> {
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
      this.#keepUpWith(translation);
      return turn.events.drained();
    });
    void turn.stopped.then(agent.child.stop);

    const exit = await agent.child.exited;
    const { ending, ...rest } = translation.finish();
    this.#keepUpWith(translation);
    const outcome = { ...rest, ...(turn.stoppedBy ?? endingOf(agent, exit, ending)) };
    return { outcome, began: translation.session !== null || Boolean(rest.turnCount) };
  }

  #keepUpWith({ progress, session, tools }: Translation): void {
    this.progress = progress;
    if (!session) return;
    this.session = session;
    this.tools = tools;
  }
}

/** The agent's own account of a failure says more than its exit status. Its word that all went well does not. */
function endingOf(agent: AgentProcess, exit: Exit, said: Ending | null): Ending {
  if (said && (said.error !== null || exit.code === 0)) return said;
  return agent.crash(exit, said ? '' : ' without a result');
}
