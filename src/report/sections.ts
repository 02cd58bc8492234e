// Apart from words.ts, whose wrapping package takes 10 ms to load, so that the first frame does not wait for that.

/** The parts that have something to say, with a blank line between them. */
export function sections(...parts: (string | readonly string[])[]): string {
  return parts
    .map((part) => (typeof part === 'string' ? part : part.join('\n')))
    .filter((part) => part !== '')
    .join('\n\n');
}
