import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

export function textOf(dir: string, file: string): string {
  try {
    const path = join(dir, file);
    // A cloned repository can make this path a link to a device, which would never end.
    return statSync(path).isFile() ? new TextDecoder().decode(readFileSync(path)) : '';
  } catch {
    return '';
  }
}

export function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir).sort();
  } catch {
    return [];
  }
}
