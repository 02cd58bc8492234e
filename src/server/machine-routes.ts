import * as z from 'zod';
import { conversationIds } from '../cohort/listing.ts';
import { diagnose } from '../guard/doctor.ts';
import { Masker } from '../process/masker.ts';
import { loadConfig } from '../profiles/config/config.ts';
import { runnableLanes } from '../profiles/specs/choices.ts';
import { route } from './http/route.ts';

const text = z.string();

const agentReport = z.object({
  key: text,
  label: text,
  available: z.boolean(),
  command: text,
  install_hint: text,
  writes_directly: z.boolean(),
  notes: text,
});

const doctorReply = z.object({
  has_any_key: z.boolean(),
  configured_providers: z.array(text),
  default_model: text,
  tiers: z.object({ weak: text, mid: text, top: text }),
  memory_backend: text,
  cache: z.boolean(),
  sandbox: text,
  editor: text.nullable(),
  spend: z.unknown().describe('The budgets of the config.'),
  external_agents: z.array(agentReport),
  profiles: z.array(agentReport.extend({ spec: text })).describe('Every profile. Its spec also serves as a provider.'),
});

const setupReply = z.object({
  workspace: text.describe('The folder where the server started.'),
  models: text.nullable().describe('The lanes of [race] models.'),
  lanes: z.array(z.object({ spec: text, description: text })).describe('The lanes that can run on this machine.'),
});

/** The config is read for each request, so that an agent added to it needs no restart. */
export const machineRoutes = [
  route(
    {
      method: 'get',
      path: '/api/health',
      operationId: 'health',
      summary: 'Says that the server is up, and how many conversations it has.',
      open: true,
      reply: z.object({ status: z.literal('ok'), sessions: z.int() }),
    },
    async (_request, { config }) => ({ status: 'ok' as const, sessions: conversationIds(config.storageRoot).length }),
  ),
  route(
    {
      method: 'get',
      path: '/api/doctor',
      operationId: 'doctor',
      summary: 'What this machine can run, as `chimera doctor --json` prints it.',
      reply: doctorReply,
    },
    async () => {
      const config = loadConfig();
      const diagnosis = await diagnose(config);
      return new Masker(config).data(diagnosis);
    },
  ),
  route(
    {
      method: 'get',
      path: '/api/code/setup',
      operationId: 'setup',
      summary: 'What a client needs to offer a new conversation or race.',
      reply: setupReply,
    },
    async (_request, engine) => {
      const workspace = engine.workspace();
      const config = loadConfig({ projectDir: workspace });
      return { workspace, models: config.race.models ?? null, lanes: runnableLanes(config) };
    },
  ),
];
