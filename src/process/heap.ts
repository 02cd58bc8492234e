import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/**
 * Left to itself, V8 lets garbage grow to several times the live heap, and spends other cores on speed. This is for
 * commands that run for hours beside agents. It binds the whole process, so the library never calls it.
 */
export function useLessMemoryAndCpu(): void {
  setFlagsFromString('--heap-growing-percent=25');
  // The young generation stays as large as it is. Streaming would grow it to 48 MB.
  setFlagsFromString('--semi-space-growth-factor=1');
  // Waking threads for so small a generation costs more than they save, and so does compiling with inlining.
  setFlagsFromString('--no-parallel-scavenge');
  setFlagsFromString('--no-turbo-inlining');
}

/** For a process whose heap is small, but through which a flood of text may pass. */
export function keepHeapSmall(): void {
  useLessMemoryAndCpu();
  setFlagsFromString('--optimize-for-size');
}

/** Starting leaves 10 MB of garbage, which V8 would keep until the heap had grown by as much again. */
export function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
}
