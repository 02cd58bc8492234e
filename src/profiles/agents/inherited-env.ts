import { allowlisted, type Env, withoutSecrets } from '../../process/environment.ts';
import type { ExternalProfile } from './profile.ts';

/** The part of the user's environment that a profile's rules let through. */
export function inheritedBy({ protocol, builtIn, env: declared }: ExternalProfile, user: Env): Env {
  if (builtIn || protocol === 'acp') return withoutSecrets(user, declared ?? []);
  return declared ? allowlisted(user, declared) : user;
}
