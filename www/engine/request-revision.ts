/** Which series a reply is made from. */
import type { LineRef, Request, RunRef } from '../protocol/queries.js';
import type { Revisions } from '../protocol/revisions.js';
import { isAnalysed } from './analysis/is-analysed.js';

const nameOf = (run: RunRef) => (typeof run === 'string' ? run : run.run);
const runsOf = (line: LineRef) => ('runs' in line ? line.runs : [line.run]).map(nameOf);

/** Differs whenever the reply may, so read it before the query. Nothing if only asking can tell. */
export function revisionOf(request: Request, revisions: Revisions): number | undefined {
  if (isAnalysed(request)) return undefined;
  if ('lines' in request) {
    const lines = request.lines as readonly LineRef[];
    const x = request.type === 'curves' ? request.options?.x : undefined;
    const tags = new Set(lines.map(({ tag }) => tag));
    if (typeof x === 'object' && 'tag' in x) tags.add(x.tag);
    return revisions.of(lines.flatMap(runsOf), [...tags]);
  }
  return 'run' in request && 'tag' in request ? revisions.of([nameOf(request.run)], [request.tag]) : undefined;
}
