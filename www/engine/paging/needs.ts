/** Which series a query reads. This goes by the shape of a request, so a new query of a known shape needs nothing here. */

export interface Need {
  run: string;
  tag: string;
}

export interface Needs {
  /** For each of the request's lines, or of its series. */
  items: Need[][];
  times: boolean;
  /** It asks for the records of series one by one, as an export does, and will ask for the next. */
  goesOn: boolean;
}

/** Any part may be missing or of another type, since a request is checked only when it is answered. */
type Unchecked = Record<string, unknown> | null | undefined;

const listIn = (value: unknown): Unchecked[] => (Array.isArray(value) ? (value as Unchecked[]) : []);

function needsOfItem(item: Unchecked, axis?: unknown): Need[] {
  const specs = item?.runs === undefined ? [item?.run] : listIn(item.runs);
  const runs = specs.map((spec) => (typeof spec === 'string' ? spec : (spec as Unchecked)?.run));
  const tags = [item?.tag, axis].filter((tag) => typeof tag === 'string');
  return runs.filter((run) => typeof run === 'string').flatMap((run) => tags.map((tag) => ({ run, tag })));
}

export function needsOf(request: object): Needs {
  const { lines, series, options } = request as Record<string, unknown>;
  if (lines === undefined) {
    const items = series === undefined ? [request as Unchecked] : listIn(series);
    return { items: items.map((item) => needsOfItem(item)), times: true, goesOn: true };
  }
  const x = (options as Unchecked)?.x;
  const items = listIn(lines).map((line) => needsOfItem(line, (x as Unchecked)?.tag));
  return { items, times: x === 'wall' || x === 'relative', goesOn: false };
}
