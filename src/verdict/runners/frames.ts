import { fileURLToPath } from 'node:url';

const JAVASCRIPT_FRAME = /^\s*(?:at|❯) (?:.*? \()?(?:async )?(.+?):\d+(?::\d+)?\)?$/gm;
const PYTHON_FRAME = /^(?:\s*File "(.+)", line \d+|(\S.*?\.py):\d+:)/gm;

/** The files that a JavaScript or Python stack trace names, the innermost first. */
export function framesOf(trace: string): string[] {
  const python = [...trace.matchAll(PYTHON_FRAME)].map(([, quoted, plain]) => quoted ?? plain ?? '');
  const javascript = [...trace.matchAll(JAVASCRIPT_FRAME)].map(([, path = '']) =>
    path.startsWith('file:///') && URL.canParse(path) ? fileURLToPath(path) : path,
  );
  return [...python.reverse(), ...javascript];
}
