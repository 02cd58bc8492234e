import type { ToolName } from '../../../profiles/models/presets.ts';
import { bash, git, runTests } from './commands.ts';
import { editFile, writeFile } from './edit-file.ts';
import { readFile } from './read-file.ts';
import { replaceInFile } from './replace-in-file.ts';
import { listFiles, search } from './search.ts';
import type { Tool } from './tool.ts';
import { webFetch } from './web-fetch.ts';

export const TOOLS: Record<ToolName, Tool> = {
  bash,
  read_file: readFile,
  write_file: writeFile,
  edit_file: editFile,
  search,
  list_files: listFiles,
  replace_in_file: replaceInFile,
  git,
  test: runTests,
  web_fetch: webFetch,
};
