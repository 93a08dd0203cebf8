/** All that follows from the logs and the view. Each part is worked out again only when its inputs change. */
import type { Catalog } from '../../protocol/state.js';
import type { CardDefinition } from './card-definition.js';
import type { Contents } from './contents.js';
import { gather, narrowed, type Subject, ungrouped } from './groups.js';
import { type HparamColumn, hparamColumns, meets } from './hparams.js';
import { matching } from './match.js';
import { memo } from './memo.js';
import { listRuns, repeatMode } from './run-sources.js';
import { ColorBook, type Run, selectedRuns } from './runs.js';
import { indexTags, type Tags } from './tags.js';
import type { Condition, View } from './view.js';

export interface Model {
  catalog: Catalog;
  tags: Tags;
  runs: readonly Run[];
  hparams: HparamColumn[];
  selected: ReadonlySet<Run>;
  /** The groups and runs that pass the filters, selected or not. */
  listed: readonly Subject[];
  /** What scalar charts draw a line for. */
  drawn: readonly Subject[];
  /** The same runs one by one, for the kinds that cannot be combined. */
  drawnRuns: readonly Subject[];
  filterError?: string;
  groupError?: string;
}

export type Modeller = (contents: Contents, view: View) => Model;

export function createModeller(definitions: readonly CardDefinition[]): Modeller {
  const runColors = new ColorBook();
  const groupColors = memo<[string, string], ColorBook>(() => new ColorBook());
  const runsOf = memo(listRuns);
  const tagsOf = memo(indexTags);
  const columnsOf = memo(hparamColumns);
  const selectedOf = memo(selectedRuns);
  const gathered = memo(gather);
  const filtered = memo((runs: Run[], pattern: string, conditions: Condition[]) => {
    const { items, error } = matching(pattern, runs, ({ id }) => id);
    return {
      passing: new Set(items.filter(({ hparams }) => conditions.every((condition) => meets(hparams, condition)))),
      error,
    };
  });
  const listedOf = memo(narrowed);
  const drawnOf = memo(narrowed);
  const oneByOne = memo(ungrouped);

  return ({ catalog, facts, partial }, view) => {
    const runs = runsOf(catalog, facts, repeatMode(view), runColors, partial);
    const { passing, error: filterError } = filtered(runs, view.runFilter, view.conditions);
    const selected = selectedOf(runs, passing, view.shown, view.hidden, view.others, view.solo);
    const { subjects, error: groupError } = gathered(
      runs,
      view.groupBy,
      view.groupKey,
      groupColors(view.groupBy, view.groupKey),
      partial,
    );
    const listed = listedOf(subjects, passing);
    const combined = drawnOf(listed, selected);
    const drawnRuns = oneByOne(combined);
    const drawn = view.center === 'each' ? drawnRuns : combined;
    return {
      catalog,
      tags: tagsOf(catalog, definitions),
      runs,
      hparams: columnsOf(runs),
      selected,
      listed,
      drawn,
      drawnRuns,
      filterError,
      groupError,
    };
  };
}
