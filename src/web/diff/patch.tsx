import { Fragment, memo, type ReactNode, useMemo, useState } from 'react';
import { type Hunk, type PatchLine, readPatch } from '../../events/patch.ts';
import { plainText, showControls } from '../../events/plain-text.ts';
import { highlightLines, languageOf } from '../transcript/highlight.tsx';
import { Button } from '../ui/button.tsx';

const LINES_AT_FIRST = 400;
const SIGNS = { added: '+', removed: '−', same: '', remark: '' };

/** Makes a line's numbers a button, and puts something under the line. */
type Annotate = (line: PatchLine) => { label: string; onPick(): void; below: ReactNode } | null;

export const Patch = memo(
  ({ path, patch, annotate }: { path: string; patch: string; annotate?: Annotate }): ReactNode => {
    const hunks = useMemo(() => readPatch(patch).flatMap((file) => file.hunks), [patch]);
    const [limit, setLimit] = useState(LINES_AT_FIRST);
    const shown = useMemo(() => firstLines(hunks, limit), [hunks, limit]);
    // A binary file, a rename or a change of mode: the header says all there is.
    if (hunks.length === 0) return <pre className="output muted">{plainText(patch)}</pre>;

    const hidden = hunks.reduce((sum, { lines }) => sum + lines.length, 0) - limit;
    return (
      <div className="patch">
        <table>
          {shown.map((hunk) => (
            <HunkRows key={hunk.header} hunk={hunk} language={languageOf(path)} annotate={annotate} />
          ))}
        </table>
        {hidden > 0 && (
          <Button look="quiet" onClick={() => setLimit(limit * 4)}>
            Show more ({hidden} lines left)
          </Button>
        )}
      </div>
    );
  },
);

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

/** The old and the new text are each valid code, whereas their mixture is not. */
function colour({ lines }: Hunk, language: string): Map<PatchLine, ReactNode> {
  const coloured = (side: 'before' | 'after'): [PatchLine, ReactNode][] => {
    const own = lines.filter((line) => line[side] !== null);
    const colours = highlightLines(own.map(textOf).join('\n'), language);
    return own.map((line, at) => [line, colours[at]]);
  };
  return new Map([...coloured('before'), ...coloured('after')]);
}

function HunkRows({ hunk, language, annotate }: { hunk: Hunk; language: string; annotate?: Annotate }): ReactNode {
  const contents = useMemo(() => colour(hunk, language), [hunk, language]);
  return (
    <tbody>
      <tr className="hunk-header">
        <td colSpan={4}>{showControls(hunk.header)}</td>
      </tr>
      {hunk.lines.map((line, at) => {
        const note = annotate?.(line);
        return (
          <Fragment key={at}>
            <tr className={line.kind}>
              <td className="line-number">
                {note && <button type="button" title={note.label} aria-label={note.label} onClick={note.onPick} />}
                {line.before}
              </td>
              <td className="line-number">{line.after}</td>
              <td className="line-sign">{SIGNS[line.kind]}</td>
              <td className="line-text">{contents.get(line) ?? textOf(line)}</td>
            </tr>
            {note?.below && (
              <tr>
                <td colSpan={4}>{note.below}</td>
              </tr>
            )}
          </Fragment>
        );
      })}
    </tbody>
  );
}
