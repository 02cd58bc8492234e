import { memo, type ReactNode, useMemo, useState } from 'react';
import { type Hunk, type PatchLine, readPatch } from '../../events/patch.ts';
import { plainText, showControls } from '../../events/plain-text.ts';
import { highlightLines, languageOf } from '../transcript/highlight.tsx';
import { Button } from '../ui/button.tsx';

const LINES_AT_FIRST = 400;
const SIGNS = { added: '+', removed: '−', same: '', remark: '' };

export const Patch = memo(({ path, patch }: { path: string; patch: string }): ReactNode => {
  const hunks = useMemo(() => readPatch(patch).flatMap((file) => file.hunks), [patch]);
  const [limit, setLimit] = useState(LINES_AT_FIRST);
  // A binary file, a rename or a change of mode: the header says all there is.
  if (hunks.length === 0) return <pre className="output muted">{plainText(patch)}</pre>;

  const hidden = hunks.reduce((sum, { lines }) => sum + lines.length, 0) - limit;
  return (
    <div className="patch">
      <table>
        {firstLines(hunks, limit).map((hunk) => (
          <HunkRows key={hunk.header} hunk={hunk} language={languageOf(path)} />
        ))}
      </table>
      {hidden > 0 && (
        <Button look="quiet" onClick={() => setLimit(limit * 4)}>
          Show more ({hidden} lines left)
        </Button>
      )}
    </div>
  );
});

function textOf({ text }: PatchLine): string {
  return showControls(text.replace(/\r$/, ''));
}

function firstLines(hunks: Hunk[], limit: number): Hunk[] {
  let room = limit;
  return hunks.flatMap((hunk) => {
    const lines = hunk.lines.slice(0, room);
    room -= lines.length;
    return lines.length > 0 ? { ...hunk, lines } : [];
  });
}

function HunkRows({ hunk: { header, lines }, language }: { hunk: Hunk; language: string }): ReactNode {
  // The old and the new text are each valid code; their mixture is not.
  const coloured = (side: 'before' | 'after'): [PatchLine, ReactNode][] => {
    const own = lines.filter((line) => line[side] !== null);
    const colours = highlightLines(own.map(textOf).join('\n'), language);
    return own.map((line, at) => [line, colours[at]]);
  };
  const contents = new Map([...coloured('before'), ...coloured('after')]);
  return (
    <tbody>
      <tr className="hunk-header">
        <td colSpan={4}>{showControls(header)}</td>
      </tr>
      {lines.map((line, at) => (
        <tr key={at} className={line.kind}>
          <td className="line-number">{line.before}</td>
          <td className="line-number">{line.after}</td>
          <td className="line-sign">{SIGNS[line.kind]}</td>
          <td className="line-text">{contents.get(line) ?? textOf(line)}</td>
        </tr>
      ))}
    </tbody>
  );
}
