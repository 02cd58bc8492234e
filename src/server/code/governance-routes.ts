import * as z from 'zod';
import { unconfinedChecksNote } from '../../guard/check-sandbox.ts';
import { describePosture } from '../../guard/posture-line.ts';
import { availableSandbox } from '../../guard/sandbox.ts';
import { postureSchema } from '../../lanes/lane/worker-choice.ts';
import { resolveExternalProfile } from '../../profiles/agents/external-profile.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { rolesFor } from '../../profiles/models/roles.ts';
import { route } from '../http/route.ts';
import { profileOf } from './choose-worker.ts';
import { profileField, providerField, workspaceField } from './turn-body.ts';

const postureBody = z.strictObject({
  ...postureSchema.shape,
  workspace: workspaceField,
  provider: providerField,
  surface: z.enum(['run', 'turn', 'chat']).default('run').describe('The same guards hold on all three.'),
});

const postureReply = z.object({
  writes: z.enum(['nothing', 'workspace']),
  workspace: z.string(),
  shell: z.enum(['none', 'isolated', 'host', 'refused']),
  pauses: z.enum(['always', 'tainted', 'never']),
  fell_back_to_host: z.boolean(),
  unguarded: z.boolean(),
  external_agent: z.string().nullable(),
  line: z.string().describe('The same in a sentence.'),
});

const model = z.string().nullable();
const rolesReply = z.object({
  explore: model,
  plan: model,
  edit: model,
  review: model,
  fuse_plan: z.boolean(),
  fuse_review: z.boolean(),
});

export const governanceRoutes = [
  route(
    {
      method: 'post',
      path: '/api/code/posture',
      operationId: 'describePosture',
      summary: 'What would hold for a turn with this worker and posture.',
      body: postureBody,
      reply: postureReply,
      errors: { 400: 'The workspace or the provider is unknown.' },
    },
    async ({ body: { reach, approval, workspace = null, provider = null } }, { config, workspace: findWorkspace }) => {
      if (provider && provider !== 'custom') resolveExternalProfile(profileOf(provider), loadConfig());
      const folder = findWorkspace(workspace);
      const workers = { lanes: provider ? [] : [{ spec: { kind: 'native' } }], settings: {} };
      return describePosture({
        posture: { reach, approval },
        workspace: folder,
        agent: provider,
        sandbox: await availableSandbox('auto', config.env, folder),
        checksNote: await unconfinedChecksNote(workers, loadConfig(), folder),
        env: config.env,
      });
    },
  ),
  route(
    {
      method: 'post',
      path: '/api/code/roles',
      operationId: 'describeRoles',
      summary: 'The model that each role has under a profile.',
      body: z.strictObject({ profile: profileField }),
      reply: rolesReply,
    },
    async ({ body }) => rolesFor(body.profile ?? 'balanced', loadConfig()),
  ),
];
