import { isAbsolute } from 'node:path';
import * as z from 'zod';
import { eitherDash, oneOf, variableName, words } from './schema-parts.ts';
import { isTable } from './toml-line.ts';

export const STATUS_ITEMS = [
  'model',
  'reasoning',
  'project',
  'git',
  'run-state',
  'context-used',
  'tokens',
  'cost',
  'budget',
  'progress',
  'task',
  'elapsed',
  'mode',
  'hint',
  'version',
] as const;

const limits = z
  .strictObject({ max_cost: z.number(), max_steps: z.int(), max_wall_clock: z.number(), max_tool_calls: z.int() })
  .partial();

const retention = eitherDash(z.strictObject({ retain: z.int(), max_age_days: z.number() }).partial());

const pathInProject = words.refine(
  (path) => !isAbsolute(path) && !path.startsWith('~/') && !path.split('/').includes('..'),
  'must be a path inside the project',
);

const hostName = words
  .toLowerCase()
  .refine((host) => !host.includes('/'), 'must be a host, such as "localhost" or "docs.internal:8080", not a URL');

/** Each of these tables is checked when it is used, so that one bad entry does not stop the others. */
const namedTables = z.record(z.string(), z.unknown());

const price = z.number().refine((dollars) => dollars >= 0, 'cannot be negative');
const tokens = z.int().refine((count) => count >= 1000, 'must be a number of tokens, such as 200000');
const modelFields = z
  .strictObject({ input_price: price, cached_price: price, output_price: price, window: tokens, max_output: tokens })
  .partial()
  .refine(
    ({ input_price: input, output_price: output, cached_price: cached }) =>
      (input !== undefined && output !== undefined) || (input ?? output ?? cached) === undefined,
    'needs both input_price and output_price',
  );
const declaredModel = z
  .unknown()
  // TOML reads [models.glm-5.1] as the table "1" inside the table "glm-5".
  .refine(
    (table) => !isTable(table) || !Object.values(table).some(isTable),
    'has a table inside it: a name with a dot needs quotes, as in [models."glm-5.1"]',
  )
  .pipe(eitherDash(modelFields));

export type DeclaredModel = z.output<typeof modelFields>;

const race = z.strictObject({
  models: z.union([words, z.array(words).transform((specs) => specs.join(','))]),
  check: words,
  checks: z.record(
    z.string().regex(/^[\w:.-]{1,20}$/, 'must be a name of up to 20 letters, digits, dashes or colons'),
    words,
  ),
  check_jobs: z.int().min(1, 'must be 1 or more'),
  junit: words,
  examiner: words,
  probe_timeout: z.number().positive(),
  setup: words,
  copy: z.array(pathInProject),
  pass_env: z.array(variableName),
  sandbox_check: z.boolean(),
  on_hangup: oneOf(['stop', 'detach']),
});

const tui = z.strictObject({
  theme: words.refine((name) => !name.includes('/'), "must be a theme's name, not a path"),
  theme_mode: oneOf(['auto', 'dark', 'light', 'lock']),
  animations: z.boolean(),
  inline: z.boolean(),
  title: z.union([z.array(oneOf(['activity', 'project'])), oneOf(['off'])]),
  status_line: z.array(oneOf(STATUS_ITEMS)),
  keybinds: z.record(z.string(), z.union([z.string(), z.array(z.string()), z.literal(false)])),
  budget: eitherDash(limits.extend({ cohort: eitherDash(limits).optional() })),
  cohorts: retention,
});

export const configSchema = z
  .strictObject({
    external_agents: namedTables,
    lanes: namedTables,
    models: z.record(z.string(), declaredModel),
    providers: namedTables,
    race: race.partial(),
    storage: z.strictObject({ root: words, cohorts: retention }).partial(),
    tiers: z.strictObject({ weak: words, mid: words, top: words }).partial(),
    tui: tui.partial(),
    web: z.strictObject({ allow_hosts: z.array(hostName) }).partial(),
  })
  .partial();

export type Settings = z.output<typeof configSchema>;
