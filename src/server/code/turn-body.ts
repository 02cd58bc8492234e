import * as z from 'zod';
import { chosenRolesSchema, postureSchema } from '../../lanes/lane/worker-choice.ts';
import { attachmentsSchema } from '../../lanes/race/command.ts';
import { ROLE_PROFILES } from '../../profiles/models/roles.ts';

const name = z.string().trim().min(1).max(500);
const names = z.array(name).max(200);

/** An id names a folder, and a client may choose it. */
export const conversationId = z.string().regex(/^\w[\w-]{0,63}$/, 'expected at most 64 letters, digits, - or _');

export const workspaceField = z
  .string()
  .max(4096)
  .nullish()
  .describe('By default the folder where the server started.');
export const providerField = name
  .nullish()
  .describe('Null for the own loop; a key of doctor’s external_agents; ext:PROFILE; or custom.');
export const profileField = z.enum(ROLE_PROFILES).nullish().describe('Casts the roles from the configured tiers.');

/** The fields that only Chimera's own loop can honour. */
export const ownLoopFields = {
  model: name.nullish(),
  max_steps: z.number().int().nullish().describe('By default 8. Held between 1 and 100.'),
  max_usd: z.number().positive().nullish().describe('No request is made once the turn has cost this much.'),
  context_budget: z.number().positive().max(1).nullish().describe('The share of the window at which to compact.'),
  open_file: z.string().max(4096).nullish().describe('A file that the user is looking at, named to the model.'),
  allow_tools: names.nullish(),
  deny_tools: names.nullish(),
  repo_map: z.boolean().default(false),
  explorer: z.boolean().default(false).describe('Runs the explore role first.'),
  profile: profileField,
  roles: chosenRolesSchema.nullish(),
  fuse: z.boolean().default(false).describe('A panel answers, a judge analyses and a synthesizer writes. No tools.'),
  fusion_panel: z.array(name).max(16).nullish(),
  fusion_judge: name.nullish(),
  fusion_synthesizer: name.nullish(),
};

export const turnBody = z.strictObject({
  message: z.string().regex(/\S/, 'is empty'),
  session_id: conversationId.nullish().describe('One that is not known yet starts a conversation with that id.'),
  workspace: workspaceField,
  stream: z.boolean().default(true).describe('False leaves out the token events.'),
  provider: providerField,
  provider_command: z.string().nullish().describe('For the provider custom: an ACP agent, run with no shell.'),
  posture: postureSchema.nullish(),
  write_region: names.nullish().describe('Globs, from the workspace, outside which a write is refused.'),
  attachments: attachmentsSchema.nullish(),
  ...ownLoopFields,
});

export type TurnBody = z.output<typeof turnBody>;
