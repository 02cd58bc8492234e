import type { Role, Theme } from '../theme/theme.ts';
import { type Line, type Style, span } from './line.ts';

type Lowlight = ReturnType<typeof import('lowlight').createLowlight>;
type Node = ReturnType<Lowlight['highlight']>['children'][number];

/** Some grammars take quadratic time, and a line this long is not read anyway. */
const MAX_CHARS = 500;
/** Lines are highlighted one at a time, so a line inside a block comment is recognised by its leading star. */
const INSIDE_COMMENT = /^\s+\*(?:\/| |$)/;
const ROLES: Record<string, Role> = {
  ...{ keyword: 'keyword', 'selector-tag': 'keyword', doctag: 'keyword', name: 'keyword' },
  ...{ string: 'string', regexp: 'string', number: 'number', literal: 'number', symbol: 'number' },
  ...{ title: 'name', section: 'name', type: 'name', built_in: 'name', 'selector-class': 'name' },
  ...{ comment: 'comment', meta: 'comment', quote: 'comment', addition: 'good', deletion: 'bad' },
};

let lowlight: Lowlight | undefined;
let requested = false;
let onLoaded = (): void => {};

/** The grammars load when the first code is drawn. Until `listener` is called, code comes back plain. */
export function whenHighlighterLoads(listener: () => void): void {
  onLoaded = listener;
}

async function load(): Promise<void> {
  requested = true;
  const { newHighlighter } = await import('./grammars.ts');
  lowlight = newHighlighter();
  onLoaded();
}

function spansOf(node: Node, style: Style, theme: Theme): Line {
  if (node.type === 'text') return [span(node.value, style)];
  if (node.type !== 'element') return [];
  const role = ROLES[String(node.properties.className).match(/^hljs-([\w-]+)/)?.[1] ?? ''];
  return node.children.flatMap((child) => spansOf(child, role ? theme[role] : style, theme));
}

/** One line of code. `language` is a name or a file extension. */
export function highlight(code: string, language: string, theme: Theme): Line {
  if (language && !requested) void load();
  if (!lowlight?.registered(language) || code.length > MAX_CHARS) return [span(code)];
  if (INSIDE_COMMENT.test(code)) return [span(code, theme.comment)];
  return lowlight.highlight(language, code).children.flatMap((node) => spansOf(node, '', theme));
}

export function languageOf(path: string): string {
  return path.split(/[./]/).at(-1) ?? '';
}
