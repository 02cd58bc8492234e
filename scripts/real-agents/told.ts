// What the user gives a lane, and what a lane asks.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { folderWith } from '../../test/kit/files.ts';
import type { ModelServer } from '../../test/kit/model-server.ts';
import { repoWith } from '../../test/kit/repo.ts';
import { QUESTION, report, requestsOf, type Scenario } from './scenario.ts';

/** One grey pixel. */
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==';
/** How the four APIs mark an image. */
const IMAGE = /"(media_type|mimeType)":"image\/|"data:image\//;
const EFFORT = /"(reasoning_)?effort":"high"/;

/** For each agent: a model that is not its default, how its requests name it, and whether it takes an effort. */
const CHOICES: Record<string, { model: string; sent: RegExp; hasEffort: boolean; command: string }> = {
  claude: { model: 'sonnet', sent: /^claude-sonnet/, hasEffort: true, command: '.claude/commands/greet.md' },
  'claude-acp': { model: 'sonnet', sent: /^claude-sonnet/, hasEffort: true, command: '.claude/skills/greet/SKILL.md' },
  codex: { model: 'gpt-6.2-astra', sent: /^gpt-6.2-astra$/, hasEffort: true, command: '.claude/commands/greet.md' },
  gemini: { model: 'flash', sent: /^gemini-.*flash/, hasEffort: false, command: '.agents/skills/greet/SKILL.md' },
  opencode: { model: 'scripted/other', sent: /^other$/, hasEffort: true, command: '.opencode/commands/greet.md' },
  qwen: { model: 'gpt-5.5', sent: /^gpt-5.5$/, hasEffort: true, command: '.qwen/commands/greet.md' },
};

const COMMAND = '---\nname: greet\ndescription: Greets.\n---\n[mock:text] Greet the heron $ARGUMENTS.\n';

async function isGiven(agent: string, choice: (typeof CHOICES)[string], model: ModelServer): Promise<void> {
  const repo = repoWith({ [choice.command]: agent === 'qwen' ? COMMAND.replace('$ARGUMENTS', '{{args}}') : COMMAND });
  const image = join(folderWith({ 'shot.png': Buffer.from(PNG, 'base64') }), 'shot.png');
  const lane = ['--models', `ext:${agent}/${choice.model}`];
  let notes = '';

  const [shown] = await requestsOf(model, async () => {
    const { lanes } = await report(repo, ...lane, '--effort', 'high', '[mock:text] Look.', '--attach', image);
    notes = lanes[0]?.notes.join('\n') ?? '';
  });
  const [greeted] = await requestsOf(model, () => report(repo, ...lane, '/greet Harold'));

  assert.match(shown?.model ?? '', choice.sent);
  assert(IMAGE.test(JSON.stringify(shown?.body)), 'the image did not arrive');
  assert.equal(EFFORT.test(JSON.stringify(shown?.body)), choice.hasEffort, `the effort; notes: ${notes}`);
  assert.equal(notes.includes('--effort does not reach it'), !choice.hasEffort);
  assert(JSON.stringify(greeted?.body).includes('Greet the heron Harold.'), 'the command was not expanded');
}

/** The script that calls each agent's question tool. Over ACP, Gemini CLI and opencode offer their model none. */
const ASKS = {
  claude: 'ask-claude',
  'claude-acp': 'ask-claude',
  codex: 'ask-codex',
  gemini: 'ask',
  opencode: 'ask',
  qwen: 'ask-qwen',
};

async function asks(agent: string, script: string): Promise<void> {
  const repo = repoWith();

  const asked = await report(repo, '--models', `ext:${agent}`, `[mock:${script}] Divide.`);
  const answered = await report(repo, '--resume', asked.id, '[mock:first] Throw.');

  const { reason, question, files, denied_calls, failed_calls, cost_usd } = asked.lanes[0] ?? {};
  assert.deepEqual([asked.state, reason, files, denied_calls, failed_calls], ['waiting', 'completed', [], [], []]);
  assert(question?.startsWith(QUESTION) && question.includes('- Throw'), `the question is ${question}`);
  if (agent.startsWith('claude')) assert(cost_usd, 'the cost of the turn was lost');
  assert.deepEqual([answered.state, answered.lanes[0]?.answer], ['idle', 'first done']);
  assert(!answered.lanes[0]?.notes.join().includes('context is new'), 'the question was forgotten');
}

async function keepsBudget(): Promise<void> {
  const { lanes } = await report(repoWith(), '--models', 'ext:claude', '--budget', '$0.001', '[mock:first] Write.');

  assert.deepEqual([lanes[0]?.reason, lanes[0]?.error], ['cohort_budget:cost', null]);
  assert(!lanes[0]?.files.includes('first.copy'), 'it took a second step');
}

export const told: Scenario[] = [
  ...Object.entries(CHOICES).map(([agent, choice]) => ({
    name: `given: ${agent} gets a model, an effort, an image and a command of the project`,
    run: (model: ModelServer) => isGiven(agent, choice, model),
  })),
  ...Object.entries(ASKS).map(([agent, script]) => ({
    name: `ask: ${agent} waits with a question, and goes on with the answer`,
    run: () => asks(agent, script),
  })),
  { name: 'budget: claude stops in mid-turn at a cost budget', run: keepsBudget },
];
