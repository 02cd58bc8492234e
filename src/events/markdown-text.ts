import { plainText, showControls } from './plain-text.ts';

const WORD_JOINER = '\u2060';

/** Text on one line that renders as itself. It makes no link, mentions nobody and closes no issue. */
export function literal(text: string): string {
  return (
    plainText(text)
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/[\\`*_~[\]<>|&$#]|^[-+=]|(?<=^\d{1,9})[.)](?= |$)/g, '\\$&')
      // GitHub finds these in the rendered text, where a backslash no longer protects them.
      .replace(/[@#](?=\w)|:(?=\/\/|[\w+-]{1,40}:)|www(?=\.)|GH(?=-\d)/gi, `$&${WORD_JOINER}`)
  );
}

/** A code block whose fence nothing inside it can close. */
export function fenced(text: string, language = ''): string {
  const shown = showControls(text.replaceAll('\r\n', '\n'));
  const longest = (shown.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${shown}\n${fence}`;
}
