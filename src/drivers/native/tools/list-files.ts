import { GREP, outputOf, SearchScope, scopeInput } from './scope.ts';
import { defineTool } from './tool.ts';

/** The files that lack a pattern which nothing can match. */
const LIST_BY_GREP = [...GREP, '--files-without-match', '-E', '-e', 'a^'];

export const listFiles = defineTool({
  description: 'List the files below a folder, at every depth.',
  input: scopeInput,
  readOnly: true,
  async run(where, context) {
    const scope = new SearchScope(where, context);
    let listed = await scope.git(['ls-files', '-z', '--cached', '--others']);
    // Outside a repository only grep knows the ignore rules. It is slower, because it opens every file.
    if (listed.exitCode === 128) listed = await scope.git(LIST_BY_GREP);
    const { names, more } = scope.select(outputOf(listed).split('\0'));
    return [...[...names.values()].sort(), ...more].join('\n') || 'No files.';
  },
});
