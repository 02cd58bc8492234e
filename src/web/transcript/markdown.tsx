import { lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { Children, type ReactNode } from 'react';
import { Code } from './highlight.tsx';

/** An agent's Markdown as elements. HTML in it stays text, and an image is only a link, so nothing is ever loaded. */
export function Markdown({ text }: { text: string }): ReactNode {
  try {
    return <div className="markdown">{draw(lexer(text))}</div>;
  } catch {
    // Nesting without end overflows the parser's stack.
    return <pre className="output">{text}</pre>;
  }
}

/** Text only grows at its end, so a child's position serves as its key. */
function byPosition<Item>(items: Item[], drawItem: (item: Item) => ReactNode): ReactNode {
  return Children.toArray(items.map(drawItem));
}

function draw(tokens: Token[]): ReactNode {
  return byPosition(tokens as MarkedToken[], drawToken);
}

function drawToken(token: MarkedToken): ReactNode {
  switch (token.type) {
    case 'paragraph':
      return <p>{draw(token.tokens)}</p>;
    case 'heading':
      return <h3>{draw(token.tokens)}</h3>;
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return <token.type>{draw(token.tokens)}</token.type>;
    case 'br':
    case 'hr':
      return <token.type />;
    case 'list':
      return token.ordered ? <ol start={token.start || 1}>{draw(token.items)}</ol> : <ul>{draw(token.items)}</ul>;
    case 'list_item':
      return <li>{draw(token.tokens)}</li>;
    case 'checkbox':
      return <input type="checkbox" checked={token.checked} disabled />;
    case 'code':
      return <Code text={token.text} language={token.lang ?? ''} />;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'link':
      return drawLink(token.href, draw(token.tokens));
    case 'image':
      return drawLink(token.href, token.text || token.href);
    case 'table':
      return drawTable(token);
    case 'text':
      return token.tokens ? draw(token.tokens) : token.text;
    case 'escape':
      return token.text;
    case 'space':
    case 'def':
      return null;
    default:
      return token.raw;
  }
}

function drawLink(href: string, content: ReactNode): ReactNode {
  if (!/^https?:\/\//i.test(href)) return content;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {content}
    </a>
  );
}

function drawTable({ header, rows }: Tokens.Table): ReactNode {
  const drawCell = (cell: Tokens.TableCell): ReactNode =>
    cell.header ? <th>{draw(cell.tokens)}</th> : <td>{draw(cell.tokens)}</td>;
  return (
    <div className="table-frame">
      <table>
        <tbody>
          {byPosition([header, ...rows], (cells) => (
            <tr>{byPosition(cells, drawCell)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
