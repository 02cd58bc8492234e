import { isAbsolute, join } from 'node:path';
import type { Config } from '../../profiles/config/config.ts';
import { socketsFolder } from '../../profiles/config/paths.ts';
import { entriesOf, existing } from './existing.ts';

/** Below the home folder. */
const IN_HOME = [
  // Logins for hosts, clouds and registries.
  '.ssh .gnupg .aws .azure .kube .docker .oci .netrc .pgpass .my.cnf .s3cfg .boto .vault-token .password-store',
  '.git-credentials .config/git/credentials .config/gh .config/glab-cli .config/gcloud .config/op .config/sops',
  '.config/rclone .config/doctl .config/containers/auth.json .terraform.d/credentials.tfrc.json .terraformrc',
  '.npmrc .yarnrc.yml .pypirc .gem/credentials .cargo/credentials .cargo/credentials.toml',
  '.cache/huggingface/token .cache/huggingface/stored_tokens .huggingface',
  // Agents, and Chimera itself.
  '.chimera/config.toml .config/chimera .config/opencode .local/share/opencode .config/github-copilot .config/anthropic',
  '.anthropic .openai .aider.conf.yml .ollama/id_ed25519',
  // Where `export SOME_API_KEY=…` is written, or was typed.
  '.envrc .secrets .bashrc .bash_profile .profile .zshrc .zshenv .zprofile .config/fish',
  '.bash_history .zsh_history .local/share/fish',
  // Key rings and browsers.
  '.local/share/keyrings .mozilla .config/google-chrome .config/chromium Library/Keychains Library/Cookies',
].flatMap((line) => line.split(' '));

/** People keep several of each, such as `.claude-work` beside `.claude`. */
const NAME_IN_HOME = /^\.(claude|codex|gemini|qwen|env)($|[-_.])/;

/** These move one of the places above. */
const VARIABLES = `CLAUDE_CONFIG_DIR CODEX_HOME QWEN_HOME OPENCODE_CONFIG GOOGLE_APPLICATION_CREDENTIALS CLOUDSDK_CONFIG
  AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE KUBECONFIG DOCKER_CONFIG GH_CONFIG_DIR GNUPGHOME NETRC
  SSH_AUTH_SOCK XDG_RUNTIME_DIR`.split(/\s+/);

/** Mounted secrets, and sockets whose server signs with a key or runs a command outside the sandbox. */
const IN_SYSTEM = `/run/user /run/secrets /run/dbus /run/systemd/private /run/screen /run/docker.sock /run/containerd
  /run/podman /etc/shadow /etc/ssl/private`.split(/\s+/);

/** The real paths of the known files and folders on this machine that hold keys. */
export function keyPlaces({ home, env, file, storageRoot }: Config): string[] {
  const inHome = [...IN_HOME, ...entriesOf(home).flatMap(({ name }) => (NAME_IN_HOME.test(name) ? name : []))];
  const movedByXdg = IN_HOME.flatMap((path) =>
    env.XDG_CONFIG_HOME && path.startsWith('.config/') ? join(env.XDG_CONFIG_HOME, path.slice('.config/'.length)) : [],
  );
  const named = VARIABLES.flatMap((name) => env[name]?.split(':') ?? []).filter(isAbsolute);
  const places = existing([
    ...inHome.map((path) => join(home, path)),
    ...movedByXdg,
    ...named,
    ...IN_SYSTEM,
    file,
    socketsFolder(storageRoot),
  ]);
  // A variable may name the home folder or /tmp itself, and no work is possible with those hidden.
  const essential = existing([home, '/', '/tmp']);
  return places.filter((path) => !essential.includes(path));
}
