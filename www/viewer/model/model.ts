/** All that follows from the logs and the view. Each part is worked out again only when its inputs change. */
import type { Catalog } from '../../protocol/state.js';
import { brushed, type MetricValues } from './brushes.js';
import type { CardDefinition } from './card-definition.js';
import { ColorBook, colorsToStore, memberName } from './color-book.js';
import { testOf } from './conditions.js';
import type { Contents } from './contents.js';
import { gather, narrowed, recolored, type Subject, ungrouped } from './groups.js';
import { type HparamColumn, hparamColumns } from './hparams.js';
import { shortLabels } from './labels.js';
import { matching } from './match.js';
import { memo, unlessEqual } from './memo.js';
import { customised, dressed, listRuns, repeatMode } from './run-sources.js';
import { type Run, selectedRuns } from './runs.js';
import { planSeeds, type SeedPlan } from './seeds.js';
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
  /** The same before the brushes, which is what the parallel coordinates show. */
  unbrushed: readonly Subject[];
  /** What scalar charts draw a line for. */
  drawn: readonly Subject[];
  /** The same runs one by one, for the kinds that cannot be combined. */
  drawnRuns: readonly Subject[];
  /** What the view's `colors` should be. */
  colors: string;
  /** What grouping by seed would give. */
  seedPlan(): SeedPlan<Run>;
  filterError?: string;
  groupError?: string;
}

export type Modeller = (contents: Contents, view: View, brushedMetrics?: MetricValues) => Model;

function createRunLister() {
  const book = new ColorBook();
  const listed = memo(listRuns);
  const assigned = memo((runs: { id: string }[], stored: string, partial: boolean) =>
    book.assign(
      runs.map(({ id }) => [id]),
      stored,
      partial,
    ),
  );
  // Live logs change often, but seldom gain a run.
  let ids: string[] | undefined;
  const idsOf = memo((runs: { id: string }[]) => {
    ids = unlessEqual(
      ids,
      runs.map(({ id }) => id),
    );
    return ids;
  });
  const labelsOf = memo(shortLabels);
  const dress = memo(dressed);
  const customise = memo(customised);
  return ({ catalog, facts, partial }: Contents, view: View): Run[] => {
    const runs = listed(catalog, facts, repeatMode(view));
    return customise(dress(runs, assigned(runs, view.colors, partial), labelsOf(idsOf(runs))), view.runSettings);
  };
}

/** Groups have colours of their own, which runs that are in none then share with them. */
function createGroupColorer() {
  const book = new ColorBook();
  const assigned = memo(
    (subjects: Subject[], groupBy: View['groupBy'], groupKey: string, stored: string, partial: boolean) => {
      const names = subjects.map(({ runs }) => runs.map(({ id }) => memberName({ groupBy, groupKey }, id)));
      return book.assign(names, stored, partial);
    },
  );
  const withColors = memo(recolored);
  return (subjects: Subject[], { groupBy, groupKey, colors }: View, partial: boolean): Subject[] => {
    if (!subjects.some(({ isGroup }) => isGroup)) return subjects;
    return withColors(subjects, assigned(subjects, groupBy, groupKey, colors, partial));
  };
}

export function createModeller(definitions: readonly CardDefinition[]): Modeller {
  const runsOf = createRunLister();
  const coloredGroups = createGroupColorer();
  const tagsOf = memo(indexTags);
  const columnsOf = memo(hparamColumns);
  const selectedOf = memo(selectedRuns);
  const gathered = memo(gather);
  const filtered = memo((runs: Run[], pattern: string, conditions: Condition[]) => {
    const { items, error } = matching(pattern, runs, ({ id, alias }) => (alias ? [id, alias] : id));
    const tests = conditions.map(testOf);
    return {
      passing: new Set(items.filter(({ hparams }) => tests.every((passes) => passes(hparams)))),
      error,
    };
  });
  const brushedOf = memo(brushed);
  const seedPlanOf = memo(planSeeds<Run>);
  const unbrushedOf = memo(narrowed);
  const listedOf = memo(narrowed);
  const drawnOf = memo(narrowed);
  const oneByOne = memo(ungrouped);

  return (contents, view, brushedMetrics) => {
    const { catalog, partial } = contents;
    const runs = runsOf(contents, view);
    const { passing, error: filterError } = filtered(runs, view.runFilter, view.conditions);
    const inBrushes = brushedOf(passing, view.brushes, brushedMetrics);
    const selected = selectedOf(runs, inBrushes, view.shown, view.hidden, view.others, view.solo);
    const { subjects, error: groupError } = gathered(runs, view.groupBy, view.groupKey, view.seedGroups);
    const unbrushed = unbrushedOf(coloredGroups(subjects, view, partial), passing);
    const listed = listedOf(unbrushed, inBrushes);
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
      unbrushed,
      drawn,
      drawnRuns,
      colors: partial ? view.colors : colorsToStore(view, combined, runs),
      seedPlan: () => seedPlanOf(runs),
      filterError,
      groupError,
    };
  };
}
