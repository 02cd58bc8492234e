import { UsageError } from '../../events/errors.ts';
import type { AgentChoice, OwnLoopChoice, WorkerChoice } from '../../lanes/lane/worker-choice.ts';
import { ownLoopFields, type TurnBody } from './turn-body.ts';

const STEPS = { usual: 8, least: 1, most: 100 };

type Field = keyof TurnBody;

/** The worker that a request asks for. A field that would have no effect is refused by name. */
export function chooseWorker(body: TurnBody): WorkerChoice {
  if (body.provider !== 'custom') refuse(body, ['provider_command'], 'only for the provider "custom"');
  return body.provider ? agent(body, body.provider) : ownLoop(body);
}

/** In this API `claude` is the ACP adapter. `ext:` names any profile as `--models` does. */
export function profileOf(provider: string): string {
  return provider.toLowerCase() === 'claude' ? 'claude-acp' : provider.replace(/^ext:/i, '');
}

function ownLoop(body: TurnBody): OwnLoopChoice {
  const { profile = null, roles, fuse } = body;
  if (fuse) refuse(body, ['explorer', 'profile', 'roles'], 'not with fuse, whose panel takes the whole turn');
  else refuse(body, ['fusion_panel', 'fusion_judge', 'fusion_synthesizer'], 'only with "fuse": true');
  return {
    kind: 'own',
    model: body.model ?? null,
    maxUsd: body.max_usd ?? null,
    roles: profile || roles ? { profile, chosen: roles ?? {} } : null,
    fusion: fuse ? { panel: body.fusion_panel, judge: body.fusion_judge, synthesizer: body.fusion_synthesizer } : null,
    options: {
      maxSteps: Math.min(Math.max(body.max_steps ?? STEPS.usual, STEPS.least), STEPS.most),
      contextBudget: body.context_budget ?? undefined,
      openFile: body.open_file,
      explorer: body.explorer,
      posture: body.posture,
      allowTools: body.allow_tools,
      denyTools: body.deny_tools,
      writeRegion: body.write_region ?? undefined,
      ...(body.repo_map && { repoMap: true }),
    },
  };
}

function agent(body: TurnBody, name: string): AgentChoice {
  refuse(body, Object.keys(ownLoopFields) as Field[], `only for the own loop; ${name} has its own model and tools`);
  // Clients send their usual posture with every turn, and POST code/posture tells them how little of it holds here.
  if (body.posture?.reach === 'read_only' || body.posture?.approval === 'always') {
    throw new UsageError(`posture: ${name} is an external agent, which Chimera cannot keep from writing`);
  }
  const command = body.provider_command;
  if (name === 'custom' && !command) throw new UsageError('provider_command: required for the provider "custom"');
  const source = command ? { command } : { profile: profileOf(name) };
  return { kind: 'agent', name, source, writeRegion: body.write_region ?? undefined };
}

function refuse(body: TurnBody, fields: Field[], reason: string): void {
  const given = fields.filter((field) => asksForSomething(field, body[field]));
  if (given.length > 0) throw new UsageError(`${given.join(', ')}: ${reason}`);
}

/** Clients send an empty list for a control that nobody touched. Only an empty `allow_tools` forbids anything. */
function asksForSomething(field: Field, value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 || field === 'allow_tools' : Boolean(value) || value === 0;
}
