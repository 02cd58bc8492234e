import * as z from 'zod';
import { GREP, outputOf, SearchScope, scopeInput } from './scope.ts';
import { defineTool } from './tool.ts';

/** The files that lack a pattern which nothing can match. */
const LIST_BY_GREP = [...GREP, '--files-without-match', '-E', '-e', 'a^'];
const MAX_LINE_CHARS = 300;
const MATCH = /^([^\0\n]+)\0(\d+)\0([^\n]*)/gm;

export const search = defineTool({
  description:
    'Find lines that match a regular expression, in a file or below a folder. Start with (?i) to ignore case.',
  input: z.object({ pattern: z.string().min(1), ...scopeInput.shape }),
  readOnly: true,
  async run({ pattern, ...where }, context) {
    const scope = new SearchScope(where, context);
    const grep = (syntax: string): ReturnType<SearchScope['git']> =>
      scope.git([...GREP, '-n', '-I', syntax, '-e', pattern]);
    let found = await grep('--perl-regexp');
    // Some builds of git have no PCRE.
    if (found.exitCode === 128 && found.output.includes('USE_LIBPCRE')) found = await grep('--extended-regexp');

    const matches = [...outputOf(found).matchAll(MATCH)];
    const { names, more } = scope.select(matches.map(([, file = '']) => file));
    const lines = matches.flatMap(([, file = '', line, text = '']) => {
      const shown = text.length > MAX_LINE_CHARS ? `${text.slice(0, MAX_LINE_CHARS)}…` : text.trimEnd();
      return names.has(file) ? [`${names.get(file)}:${line}:${shown}`] : [];
    });
    return [...lines, ...more].join('\n') || 'No matches.';
  },
});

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
