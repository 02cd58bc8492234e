import { accessSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The absolute path of what a shell would run for `name`, or null when it is not installed. */
export function findProgram(name: string, env: NodeJS.ProcessEnv = process.env): string | null {
  const folders = name.includes('/') ? ['.'] : (env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, name)).find(isProgram) ?? null;
}

/** Whether the program begins with `#!`. One that cannot be found or read does not. */
export function isScript(name: string, env: NodeJS.ProcessEnv): boolean {
  const start = Buffer.alloc(2);
  try {
    const file = openSync(findProgram(name, env) ?? '', 'r');
    readSync(file, start);
    closeSync(file);
  } catch {
    return false;
  }
  return start.toString() === '#!';
}
