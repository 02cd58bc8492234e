import { describeError } from '../../../events/errors.ts';
import type { Fusion } from '../../../profiles/models/roles.ts';
import { reminder } from '../conversation/message.ts';
import type { Strategy } from '../strategies.ts';
import { note, type Streamed, withoutEvents } from '../streamed.ts';
import type { Turn } from '../turn.ts';
import { conversationAsQuestion, type RoleContext } from './role-context.ts';

const ANSWER =
  "You are an experienced software engineer. Answer the user's request as well as you can. You have no tools, so say what you had to assume.";
const JUDGE = `Several models have answered one question. Compare their answers: where they agree, where they contradict each other and who is right, what only one of them saw, and what all of them missed. Do not answer the question yourself.`;
const SYNTHESIZE = `You also have other models' answers and a judge's analysis of them. Write the one best reply, in the form that was asked for. Do not mention the other answers or the judge.`;

interface PanelAnswer {
  model: string;
  content: string;
  error: string | null;
}

/** A panel answers, a judge analyses the answers, and a synthesizer writes the reply. Nobody has tools. */
export async function* fuse(
  turn: Turn,
  { panel, judge, synthesizer }: Fusion,
  system: string,
  question: string,
): Streamed<string> {
  yield note(`fusion: asking ${panel.join(', ')}`);
  yield { type: 'stream_start', data: null };
  const panelAnswers = await Promise.all(panel.map((model) => askPanelMember(turn, model, system, question)));
  turn.signal.throwIfAborted();
  for (const { error } of panelAnswers) if (error) yield note(`fusion: ${error}`);
  const answers = panelAnswers.flatMap(({ content }) => content || []);
  if (answers.length === 0) throw new Error('no model of the fusion panel answered');

  // The judge is not told who wrote what, so that it cannot favour its own answer.
  const questionAndAnswers = [
    `# Question\n${question}`,
    ...answers.map((text, index) => `# Answer ${index + 1}\n${text}`),
  ].join('\n\n');
  const analysis = yield* (await turn.model(judge)).ask(JUDGE, questionAndAnswers);
  const reply = yield* (await turn.model(synthesizer)).ask(
    `${system}\n\n${SYNTHESIZE}`,
    `${questionAndAnswers}\n\n# Analysis\n${analysis}`,
  );

  const stage = (name: string, model: string): object => ({ stage: name, model });
  turn.facts.fused = true;
  turn.facts.route_meta = {
    kind: 'fusion',
    aggregation: 'synthesis',
    early_stopped: false,
    diversity: diversity(answers),
    panel: panelAnswers,
    judge_analysis: analysis,
    stages: [...panel.map((model) => stage('panel', model)), stage('judge', judge), stage('synthesizer', synthesizer)],
  };
  return reply;
}

async function askPanelMember(turn: Turn, model: string, system: string, question: string): Promise<PanelAnswer> {
  try {
    return { model, content: await withoutEvents((await turn.model(model)).ask(system, question)), error: null };
  } catch (error) {
    return { model, content: '', error: describeError(error) };
  }
}

/** The mean share of words that two answers do not have in common: 0 when all agree. Null for a single answer. */
function diversity(answers: string[]): number | null {
  const vocabularies = answers.map((text) => new Set(text.toLowerCase().split(/\s+/)));
  const distances = vocabularies.flatMap((one, index) =>
    vocabularies.slice(index + 1).map((other) => {
      const shared = [...one].filter((word) => other.has(word)).length;
      return 1 - shared / (one.size + other.size - shared);
    }),
  );
  return distances.length === 0 ? null : distances.reduce((sum, each) => sum + each) / distances.length;
}

/**
 * In the user's own folder, the fused reply is the turn's answer. A lane is judged by its files, so its agent then
 * carries the reply out.
 */
export function withFusion({ turn, context }: RoleContext, strategy: Strategy): Strategy {
  const { fusion, inPlace } = turn.settings;
  if (!fusion) return strategy;

  return async function* (agent) {
    const content = yield* fuse(turn, fusion, `${ANSWER}\n\n${context}`, conversationAsQuestion(agent));
    if (!inPlace) {
      agent.conversation.add(
        reminder(
          `A panel of models, which could not open the files, answered the task as follows. Check it against the code and carry it out.\n\n${content}`,
        ),
      );
      return yield* strategy(agent);
    }
    agent.steps.count({ usage: null, model: null });
    turn.facts.model = fusion.synthesizer;
    agent.conversation.add({ role: 'assistant', content });
    yield { type: 'assistant', data: { content, usage: null } };
    return 'completed';
  };
}
