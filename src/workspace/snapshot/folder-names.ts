/** Installed packages. A lane gets a copy of each folder of these names that the project ignores. */
export const DEPENDENCY_FOLDERS = ['node_modules', '.venv', 'venv', '__pypackages__', 'bower_components', 'Pods'];

/** These hold packages only where they are ignored; elsewhere they may be the user's own work. */
export const DEPENDENCIES_IF_IGNORED = ['vendor', 'deps', '.yarn', '.pnp.cjs', '.pnp.loader.mjs'];

/** Written again by the next run of a tool, so never worth keeping. */
export const TOOL_CACHES = ['__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache', '.tox', '.turbo', '.next'];

/** Outside git there may be no .gitignore, so these patterns stand in for one. */
export const USUALLY_IGNORED = [...DEPENDENCY_FOLDERS, ...TOOL_CACHES].map((name) => `${name}/`);
