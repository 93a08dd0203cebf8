/** Which series a reply is made from. */
import type { LineRef, Request, RunRef } from '../protocol/queries.js';
import type { Revisions } from '../protocol/revisions.js';

const nameOf = (run: RunRef) => (typeof run === 'string' ? run : run.run);
const runsOf = (line: LineRef) => ('runs' in line ? line.runs : [line.run]).map(nameOf);

/** Differs whenever the reply may. Nothing for a reply that is not made from series alone. */
export function revisionOf(request: Request, revisions: Revisions): number | undefined {
  if ('lines' in request) {
    const x = request.type === 'curves' ? request.options?.x : undefined;
    const tags = new Set(request.lines.map(({ tag }) => tag));
    if (typeof x === 'object') tags.add(x.tag);
    return revisions.of(request.lines.flatMap(runsOf), [...tags]);
  }
  return 'run' in request && 'tag' in request ? revisions.of([nameOf(request.run)], [request.tag]) : undefined;
}
