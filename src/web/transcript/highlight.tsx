import { common, createLowlight } from 'lowlight';
import type { ReactNode } from 'react';
import { showControls } from '../../events/plain-text.ts';

/** Beyond this, highlighting would hold up the page. */
const MAX_CHARS = 60_000;

const lowlight = createLowlight(common);

type SyntaxNode = ReturnType<typeof lowlight.highlight>['children'][number];

interface Span {
  text: string;
  className?: string;
}

/** The highlighter knows most languages by their files' endings too. */
export function languageOf(path: string): string {
  return path.split(/[./]/).at(-1)?.toLowerCase() ?? '';
}

export function Code({ text, language }: { text: string; language: string }): ReactNode {
  const lines = highlightLines(showControls(text.replaceAll('\r\n', '\n').trimEnd()), language);
  return <pre className="output">{lines.map((line) => [line, '\n'])}</pre>;
}

/** Each line of `code`, coloured. They are highlighted together, so a comment or string may span several. */
export function highlightLines(code: string, language: string): ReactNode[][] {
  const known = code.length <= MAX_CHARS && lowlight.registered(language);
  const spans = known ? flatten(lowlight.highlight(language, code).children) : [{ text: code }];
  const lines: ReactNode[][] = [[]];
  for (const { text, className } of spans) {
    text.split('\n').forEach((part, at) => {
      if (at > 0) lines.push([]);
      const line = lines.at(-1);
      line?.push(
        <span key={line.length} className={className}>
          {part}
        </span>,
      );
    });
  }
  return lines;
}

function flatten(nodes: SyntaxNode[], className?: string): Span[] {
  return nodes.flatMap((node) => {
    if (node.type === 'text') return { text: node.value, className };
    return node.type === 'element'
      ? flatten(node.children, String(node.properties.className).replaceAll(',', ' '))
      : [];
  });
}
