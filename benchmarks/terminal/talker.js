// A lane for the terminal benchmark: node talker.js MODE AMOUNT, as `Load` in contenders.ts has them.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';

const [mode, amount] = process.argv.slice(2);
const lane = process.env.CHIMERA_LANE;
const WORDS = 'the quick brown fox jumps over a lazy dog while tests pass and lanes race'.split(' ');
const CHUNKS_A_LINE = 8;

/** Two or three words. The first carries the lane and a count, by which the screen's progress is read. */
function chunk(n) {
  const words = [`#${lane}${n}`, WORDS[n % WORDS.length], ...(n % 2 ? [WORDS[(n * 7) % WORDS.length]] : [])];
  return words.join(' ') + (n % CHUNKS_A_LINE === CHUNKS_A_LINE - 1 ? '\n' : ' ');
}

function asStreamJson(text, n) {
  const message = { id: `m${Math.floor(n / 400)}`, role: 'assistant', content: [{ type: 'text', text }] };
  return `${JSON.stringify({ type: 'assistant', message })}\n`;
}

async function burst(bytes) {
  const filler = 'x'.repeat(89);
  for (let line = 0; line * 100 < bytes; line += 500) {
    const lines = Array.from({ length: 500 }, (_, i) => `${String(line + i).padStart(9, '0')} ${filler}\n`);
    if (!process.stdout.write(lines.join(''))) await once(process.stdout, 'drain');
  }
  console.log(`#${lane}1 ended`);
  // tmux can drop the last output of a pane whose program has ended.
  setTimeout(() => {}, 1000);
}

function stream(perSecond) {
  const start = performance.now();
  let sent = 0;
  setInterval(() => {
    for (; sent < ((performance.now() - start) * perSecond) / 1000; sent++) {
      process.stdout.write(mode === 'text' ? chunk(sent) : asStreamJson(chunk(sent), sent));
    }
  }, 1000 / perSecond);
}

if (mode === 'burst') await burst(Number(amount) * 1e6);
else if (mode === 'write') {
  const lines = Array.from({ length: Number(amount) - 1 }, (_, i) => `export const v${i} = compute(${i});\n`);
  writeFileSync('large.js', `let first_line;\n${lines.join('')}`);
} else if (mode === 'silent') {
  console.log(chunk(1));
  setTimeout(() => {}, Number(amount) * 1000);
} else stream(Number(amount));
