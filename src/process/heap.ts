import { setFlagsFromString } from 'node:v8';

/**
 * Left to itself, V8 lets garbage grow to several times the live heap before it collects. This is for commands that
 * run for hours. It binds the whole process, so the library never calls it.
 */
export function collectGarbageSooner(): void {
  setFlagsFromString('--heap-growing-percent=25');
  // The young generation stays as large as it is. Streaming would grow it to 48 MB.
  setFlagsFromString('--semi-space-growth-factor=1');
}
