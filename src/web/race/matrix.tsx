import type { ReactNode } from 'react';
import type { Verdict } from '../../verdict/verdict.ts';
import { Icon } from '../ui/icon.tsx';
import { LaneMark } from './lane-name.tsx';

type Cell = Verdict['matrix'][number];

/** Each lane's code against each lane's tests. */
export function Matrix({ cells }: { cells: Cell[] }): ReactNode {
  if (cells.length === 0) return null;
  const axis = (side: 'source' | 'tests'): string[] => [...new Set(cells.map((cell) => cell[side]))].sort();
  return (
    <section className="card">
      <header>
        <h2>Cross-tests</h2>
      </header>
      <div className="table-frame">
        <table className="matrix" aria-label="Cross-tests">
          <thead>
            <tr>
              <th />
              {axis('tests').map((tests) => (
                <th key={tests}>
                  Tests of <LaneMark id={tests} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {axis('source').map((source) => (
              <tr key={source}>
                <th scope="row">
                  Code of <LaneMark id={source} />
                </th>
                {axis('tests').map((tests) => (
                  <td key={tests}>
                    <Outcome cell={cells.find((cell) => cell.source === source && cell.tests === tests)} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function Outcome({ cell }: { cell: Cell | undefined }): ReactNode {
  if (!cell) return <span className="muted">not run</span>;
  if (cell.outcome === 'n/a') return <span className="muted">no evidence</span>;
  const passes = cell.outcome === 'pass';
  return (
    <span
      className={passes ? 'badge good' : 'badge bad'}
      title={`${cell.passed} pass, ${cell.failed} fail, ${cell.na} say nothing`}
    >
      <Icon name={passes ? 'check' : 'cross'} />
      {passes ? `${cell.passed} pass` : `${cell.failed} fail`}
    </span>
  );
}
