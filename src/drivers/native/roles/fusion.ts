import { describeError } from '../../../events/errors.ts';
import type { Fusion } from '../../../profiles/models/roles.ts';
import type { Turn } from '../turn.ts';
import { note, silently, type Work } from '../work.ts';

const JUDGE = `Several models have answered one question. Compare their answers: where they agree, where they contradict each other and who is right, what only one of them saw, and what all of them missed. Do not answer the question yourself.`;
const SYNTHESIZE = `You also have other models' answers and a judge's analysis of them. Write the one best reply, in the form that was asked for. Do not mention the other answers or the judge.`;

interface Answer {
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
): Work<string> {
  yield note(`fusion: asking ${panel.join(', ')}`);
  yield { type: 'stream_start', data: null };
  const heard = await Promise.all(panel.map((model) => hear(turn, model, system, question)));
  turn.signal.throwIfAborted();
  for (const { error } of heard) if (error) yield note(`fusion: ${error}`);
  const answers = heard.flatMap(({ content }) => content || []);
  if (answers.length === 0) throw new Error('no model of the fusion panel answered');

  // The judge is not told who wrote what, so that it cannot favour its own answer.
  const record = [`# Question\n${question}`, ...answers.map((text, index) => `# Answer ${index + 1}\n${text}`)].join(
    '\n\n',
  );
  const analysis = yield* (await turn.model(judge)).ask(JUDGE, record);
  const reply = yield* (await turn.model(synthesizer)).ask(
    `${system}\n\n${SYNTHESIZE}`,
    `${record}\n\n# Analysis\n${analysis}`,
  );

  const stage = (name: string, model: string): object => ({ stage: name, model });
  turn.facts.fused = true;
  turn.facts.route_meta = {
    kind: 'fusion',
    aggregation: 'synthesis',
    early_stopped: false,
    diversity: diversity(answers),
    panel: heard,
    judge_analysis: analysis,
    stages: [...panel.map((model) => stage('panel', model)), stage('judge', judge), stage('synthesizer', synthesizer)],
  };
  return reply;
}

async function hear(turn: Turn, model: string, system: string, question: string): Promise<Answer> {
  try {
    return { model, content: await silently((await turn.model(model)).ask(system, question)), error: null };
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
