/** The colour of each point, and which stand out. Each is worked out again only when what it depends on changes. */
import type { Neighbour } from '../../lib/projector.js';
import type { Ink } from '../../viewer/model/colors.js';
import { memo } from '../../viewer/model/memo.js';
import type { Cloud } from './cloud.js';
import { type Coloring, coloringOf, firstColumn } from './coloring.js';
import { search } from './search.js';

interface Wishes {
  color: number | undefined;
  wanted: string;
  /** The class to show alone. */
  alone: string | undefined;
  selected: number | undefined;
  neighbours: Neighbour[] | undefined;
}

interface Marks {
  coloring: Coloring | undefined;
  /** Those of a search, while there is one. */
  matches: number[] | undefined;
  marked: Set<number> | undefined;
}

function membersOf({ column }: Coloring, name: string): Set<number> | undefined {
  const code = column.values.indexOf(name);
  return code < 0 ? undefined : new Set([...column.codes.keys()].filter((point) => column.codes[point] === code));
}

export function createMarker(): (cloud: Cloud, ink: Ink, wishes: Wishes) => Marks {
  const colored = memo(coloringOf);
  const searched = memo(search);
  const setOf = memo((points: number[]) => new Set(points));
  const members = memo(membersOf);
  return (cloud, ink, { color, wanted, alone, selected, neighbours = [] }) => {
    const isKnown = color !== undefined && color < cloud.columns.length;
    const place = isKnown ? color : firstColumn(cloud.columns);
    const coloring = place < 0 ? undefined : colored(cloud.columns[place], ink);
    const matches = wanted ? searched(cloud, wanted) : undefined;
    let marked;
    if (matches) marked = setOf(matches);
    else if (selected !== undefined) marked = new Set([selected, ...neighbours.map(([point]) => point)]);
    else if (coloring && alone !== undefined) marked = members(coloring, alone);
    return { coloring, matches, marked };
  };
}
