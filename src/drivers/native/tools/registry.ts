import type { ToolName } from '../../../profiles/models/presets.ts';
import { bash } from './bash.ts';
import { editFile } from './edit-file.ts';
import { git } from './git.ts';
import { listFiles } from './list-files.ts';
import { readFile } from './read-file.ts';
import { replaceInFile } from './replace-in-file.ts';
import { runTests } from './run-tests.ts';
import { search } from './search.ts';
import type { Tool } from './tool.ts';
import { webFetch } from './web-fetch.ts';
import { writeFile } from './write-file.ts';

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
