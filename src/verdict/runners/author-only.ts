// A test that a rival fails says nothing about the rival if it asks for something that only the test's author has.
import { isTestSide } from '../sides/test-side.ts';
import { sourceOfTest } from '../sides/test-source.ts';
import type { CheckedFiles } from './checked-files.ts';
import type { Reported } from './runner.ts';

/** The code threw or warned as the test asks, and only its words differ. */
const OTHER_WORDS = [
  /did not match the regular expression[\s\S]*Error|Comparison \{|validation function/, // node:assert
  /^Received message:/m, // jest, bun
  /to throw (error (including|matching|not)|.* but .* was thrown)|expected a thrown error to be/, // vitest, chai
  /(threw|rejected with) (an )?unexpected exception[\s\S]*Expected message to/, // ava
  /Regex pattern did not match|" does not match "|DID NOT WARN.*matching/, // pytest, unittest
  /^\s*\+\s+(where|and) .* = str\(\w*(Error|Exception)\(/m, // pytest: assert 'words' in str(raised.value)
  /did not contain expected string/, // Rust
  /Error message not equal/, // testify
];

/** These mean a missing name wherever they are raised. */
const NO_SUCH_NAME = [
  /\bfixture '.+' not found/,
  /^\s*\+\s+where False = hasattr\(/m,
  /\b(NoSuchMethod|NoSuchField|NoClassDefFound|ClassNotFound)(Error|Exception)\b/,
];

/** These mean a missing name if the test asked for it, and a crash if the code under test did. The group is the name. */
const UNKNOWN_NAME = [
  /([\w$]+)\)? is not (?:a function|a constructor|defined|iterable)/,
  /Cannot (?:read propert(?:y|ies)|destructure property) .*undefined|undefined is not an object/,
  /(?:Cannot find (?:module|package)|Failed to (?:load url|resolve import)) ['"]?(?:\S*\/)?([\w-]+)/,
  /(?:does not provide an export named|Export named) '([\w$]+)'/,
  /does not exist (?:in|on) the (?:provided )?object|Cannot (?:stub|spy on) non-existent|is not defined on the object/,
  /'methodName' must be a method/,
  // A built-in type has the same attributes in every lane, so there the code returned the wrong thing.
  /(?<!'(?:NoneType|bool|int|float|str|bytes|list|tuple|dict|set)' object) has no attribute '(\w+)'/,
  /(?:does not have the attribute|cannot import name|No module named|unexpected keyword argument) '(?:[\w.]*\.)?(\w+)'/,
  /name '(\w+)' is not defined/,
  /\(\) (?:takes .* (?:was|were) given|takes no arguments|missing \d+ required|got multiple values)/,
  /(?:undefined (?:local variable or )?method|uninitialized constant|unknown keyword:) [`':]*(\w+)/, // Ruby
  /Call to undefined (?:function|method)|Class ".+" not found/, // PHP
];

const GOT_UNDEFINED = /^(\+ undefined$|undefined [!=]==? |Received:\s+undefined$)/m;
const READS_MESSAGE = /\.message\b|\.(getMessage|Error)\(\)|\bstr\(\w+\.exception\)/;
const ASSERTED_NAME = /\b(?:expect|assert|\w*[eE]qual|is)\(\s*([\w$]+)(?:\.[\w$]+)*\s*[,)]/g;
const IMPORTS = /^import\b[^'"]*['"]|^(?:const|let|var)\b[^=]*=\s*require\(/gm;

function isSentence(value: string | null | undefined): boolean {
  return /^[^{]*\p{L} \p{L}/u.test(value ?? '');
}

function hasWord(text: string, word: string): boolean {
  return text.split(/[^\w$-]+/).includes(word);
}

/** JavaScript reads a constant that is not exported as `undefined`, so the test fails only at its assertion. */
function assertsOnImport(code: string, fileText: string): boolean {
  const imports = fileText.match(IMPORTS)?.join('\n') ?? '';
  return [...code.matchAll(ASSERTED_NAME)].some(([, name = '']) => hasWord(imports, name));
}

/** Whether a failed test needs a name, a helper or a message that the code under test was never bound to have. */
export function dependsOnAuthorsCode(test: Reported, files: CheckedFiles): boolean {
  const { file, title, failure, asserted, frames = [] } = test;
  const message = failure?.message.slice(0, 4000) ?? '';
  if ([...OTHER_WORDS, ...NO_SUCH_NAME].some((pattern) => pattern.test(message))) return true;
  const code = (): string => sourceOfTest(files.text(file), title) ?? '';
  const gotUndefined = failure?.actual === 'undefined' || GOT_UNDEFINED.test(message);
  if (asserted && gotUndefined) return assertsOnImport(code(), files.text(file));
  if (asserted) return [failure?.expected, failure?.actual].every(isSentence) && READS_MESSAGE.test(code());

  const unknown = UNKNOWN_NAME.map((pattern) => pattern.exec(message)).find(Boolean);
  if (!unknown) return false;
  const raisedIn = frames.map((frame) => files.find(frame)).find(Boolean) ?? file;
  // A decorator or a `__getattr__` raises in the source for a name that the test gave it.
  return raisedIn === file || isTestSide(raisedIn) || (unknown[1] !== undefined && hasWord(code(), unknown[1]));
}
