#!/usr/bin/env node
import { load } from './load.js';

if (process.platform === 'win32') {
  console.error('error: Chimera runs on Linux and macOS, and on Windows only inside WSL');
  console.error('  run `wsl --install`, then install Node, git and Chimera inside it');
  process.exitCode = 2;
} else {
  await load('cli');
}
