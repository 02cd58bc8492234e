import type { Config } from '../config/config.ts';
import { defaultModelName } from './model-name.ts';

export const ROLE_NAMES = ['explore', 'plan', 'edit', 'review'] as const;
export type RoleName = (typeof ROLE_NAMES)[number];

/** The model that plays each role. A role that is null has no model of its own. */
export type Roles = Record<RoleName, string | null> & { fuse_plan: boolean; fuse_review: boolean };

export interface Fusion {
  panel: string[];
  judge: string;
  synthesizer: string;
}

export type Tiers = Record<'weak' | 'mid' | 'top', string>;

export const ROLE_PROFILES = ['economy', 'balanced', 'max'] as const;
export type RoleProfile = (typeof ROLE_PROFILES)[number];

const CASTS: Record<RoleProfile, (tiers: Tiers) => Roles> = {
  economy: ({ weak, mid }) => ({ ...NO_ROLES, explore: weak, plan: mid, edit: mid, review: mid }),
  balanced: ({ weak, mid, top }) => ({
    ...NO_ROLES,
    explore: weak,
    plan: top,
    edit: mid,
    review: top,
    fuse_plan: true,
  }),
  max: ({ mid, top }) => ({ explore: mid, plan: top, edit: mid, review: top, fuse_plan: true, fuse_review: true }),
};
const NO_ROLES: Roles = { explore: null, plan: null, edit: null, review: null, fuse_plan: false, fuse_review: false };

type Overrides<Full> = { [Key in keyof Full]?: Full[Key] | null };

/** The models of `[tiers]`. Chimera never picks a model that the user did not name, so an unset tier is `model`. */
export function tiers(config: Config, model = defaultModelName(config)): Tiers {
  const { mid = model, weak = mid, top = mid } = config.tiers;
  return { weak, mid, top };
}

/** The roles of a profile, or of none, with `chosen` overriding them. */
export function rolesFor(
  profile: RoleProfile | null,
  config: Config,
  chosen: Overrides<Roles> = {},
  model?: string,
): Roles {
  const given = Object.entries(chosen).filter(([, value]) => value !== null && value !== undefined);
  return { ...(profile ? CASTS[profile](tiers(config, model)) : NO_ROLES), ...Object.fromEntries(given) };
}

/** By default the three tiers answer, and the top one judges and writes. */
export function fusionFor(config: Config, chosen: Overrides<Fusion> = {}, model?: string): Fusion {
  const { weak, mid, top } = tiers(config, model);
  return {
    panel: chosen.panel?.length ? chosen.panel : [weak, mid, top],
    judge: chosen.judge ?? top,
    synthesizer: chosen.synthesizer ?? top,
  };
}
