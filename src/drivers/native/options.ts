import type { Effort } from '../../events/effort.ts';
import type { Posture } from '../../guard/posture.ts';
import type { SandboxMode } from '../../guard/sandbox.ts';
import type { Env } from '../../process/environment.ts';
import type { Config } from '../../profiles/config/config.ts';
import type { LoopName } from '../../profiles/models/presets.ts';
import type { Fusion, Roles } from '../../profiles/models/roles.ts';
import type { Route } from '../../profiles/models/routing.ts';

export interface NativeOptions {
  /** As `--model` takes it. A suffix such as `[1m]` sets the context window. */
  model: string;
  workdir: string;
  /** The top of the folder that the turn may change. By default `workdir`. */
  root?: string;
  /** The user's own folder, to which memory belongs. By default `root`. */
  projectRoot?: string;
  /** Whether `root` is the user's own folder. By default, whether it is `projectRoot`. */
  inPlace?: boolean;
  /** Added to the environment of every command. */
  env?: Env;
  config?: Config;
  /** Where to send `model`, in place of routing it by its name. */
  route?: Route;

  effort?: Effort;
  preset?: string;
  loop?: LoopName | null;
  /** Replies a turn. By default the preset's; null is unlimited. */
  maxSteps?: number | null;
  contextWindow?: number | null;
  /** The share of the window, above 0 and up to 1, at which the conversation is compacted. */
  contextBudget?: number;
  /** What the `test` tool runs. By default the configured check, or else the one that the project's files imply. */
  testCommand?: string;
  /** A file that the user is looking at, named to the model. */
  openFile?: string | null;

  repoMap?: boolean;
  memory?: boolean;
  roles?: Roles | null;
  /** Runs the explore role even if `roles` gives it no model. */
  explorer?: boolean;
  fusion?: Fusion | null;

  posture?: Posture | null;
  allowTools?: string[] | null;
  denyTools?: string[] | null;
  writeRegion?: string[];
  sandbox?: SandboxMode;
  /** Folders outside `root` that commands may write to, such as the lane's git folder. */
  writable?: string[];
}
