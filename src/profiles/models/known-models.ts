import type { Effort } from '../../events/effort.ts';

/** The model to offer for each hosted provider. A test fails when the price table drops or deprecates one. */
export const CURRENT_MODELS = {
  anthropic: 'claude-sonnet-5-5',
  zai: 'glm-5.2',
  openai: 'gpt-6.1-sol',
  google: 'gemini-3.8-flash',
  xai: 'grok-4.5',
  deepseek: 'deepseek-flash',
} as const;

/** What the price table does not say of a model. */
export interface Traits {
  /** For a model that the price table lacks, or lists without one. */
  window?: number;
  /** The longest reply, thinking included. */
  maxOutput?: number;
  /** `adaptive`: the model decides how long to think. `budget`: the request may give a number of tokens. */
  thinking?: 'adaptive' | 'budget';
  /** The levels that it takes by name. A model of no known family is tried with low, medium and high. */
  efforts?: readonly Effort[];
  /** Some gateways drop an image for such a model without a word, so it is not left to them to refuse it. */
  textOnly?: true;
}

const UP_TO_HIGH = ['low', 'medium', 'high'] as const;
const UP_TO_XHIGH = [...UP_TO_HIGH, 'xhigh'] as const;
const UP_TO_MAX = [...UP_TO_XHIGH, 'max'] as const;

const CLAUDE: Traits = { window: 1_000_000, maxOutput: 128_000, thinking: 'adaptive', efforts: UP_TO_MAX };
const GLM: Traits = { window: 1_000_000, maxOutput: 131_072, thinking: 'budget' };
const DEEPSEEK: Traits = { window: 1_000_000, maxOutput: 384_000, thinking: 'budget', efforts: ['high', 'max'] };

/** The first match wins. The last row of each vendor also takes its models that are newer than this table. */
const FAMILIES: [RegExp, Traits][] = [
  [/claude-[23]/, { efforts: [] }],
  [/claude-\w+-4[-.]6/, { ...CLAUDE, efforts: [...UP_TO_HIGH, 'max'] }],
  [/claude-\w+-4(?![-.][7-9]\b)/, { window: 200_000, maxOutput: 64_000, thinking: 'budget', efforts: [] }],
  [/claude-\w+-\d/, CLAUDE],
  [/gpt-[34]|gpt-.*chat/, { efforts: [] }],
  [/\bo[134]\b|gpt-(oss|5(?!\.[2-9]))|codex-mini/, { thinking: 'adaptive', efforts: UP_TO_HIGH }],
  [/gpt-5/, { thinking: 'adaptive', efforts: UP_TO_XHIGH }],
  [/gpt-\d/, { thinking: 'adaptive', efforts: UP_TO_MAX }],
  [/gemini-(1|2\.0)/, { efforts: [] }],
  [/gemini-2/, { window: 1_048_576, thinking: 'budget', efforts: [] }],
  [/gemini-/, { window: 1_048_576, thinking: 'adaptive', efforts: UP_TO_HIGH }],
  [/glm-(4\.5|[\d.]+v)/, { thinking: 'budget', efforts: [] }],
  [/glm-(4\.[67]|5(?!\.[2-9]))/, { ...GLM, window: 200_000, efforts: [], textOnly: true }],
  [/glm-5\.2/, { ...GLM, efforts: ['high', 'max'], textOnly: true }],
  [/glm-[5-9]/, { ...GLM, efforts: ['low', 'high', 'max'] }],
  [/deepseek-(chat|reasoner|r1|v3)/, { efforts: [], textOnly: true }],
  [/deepseek-v4-(flash|pro)$/, { ...DEEPSEEK, textOnly: true }],
  [/deepseek-(flash|pro|v[4-9])/, DEEPSEEK],
];

export function traitsOf(modelId: string): Traits {
  return FAMILIES.find(([names]) => names.test(modelId.toLowerCase()))?.[1] ?? {};
}
