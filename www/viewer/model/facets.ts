/** One chart for each value of a hyperparameter. */
import { narrowed, type Subject, ungrouped } from './groups.js';
import { roleOf } from './hparam-roles.js';
import { hparamText } from './hparams.js';
import type { Model } from './model.js';
import type { View } from './view.js';

export interface Facet extends Pick<Model, 'drawn' | 'drawnRuns'> {
  name: string;
}

const MAX_FACETS = 100;

/** The hyperparameters that the runs differ in by design. */
export const designedKeys = ({ hparams }: Pick<Model, 'hparams'>): string[] =>
  hparams.filter(({ key, differs }) => differs && !/seed|identity/.test(roleOf(key))).map(({ key }) => key);

/** None unless it parts the runs that are drawn. */
export function facetsOf(
  drawn: Model['drawn'],
  drawnRuns: Model['drawnRuns'],
  hparams: Model['hparams'],
  key: string,
): Facet[] {
  const values = hparams.find((column) => column.key === key)?.values ?? [];
  if (key === '' || values.length === 0 || values.length > MAX_FACETS) return [];
  const runs = drawnRuns.map(({ runs }) => runs[0]);
  return [...values, undefined].flatMap((value) => {
    const own = new Set(runs.filter((run) => run.hparams.get(key) === value));
    const name =
      value === undefined ? `no ${key}` : typeof value === 'string' ? value : `${key} = ${hparamText(value)}`;
    return own.size > 0 ? { name, drawn: narrowed(drawn, own), drawnRuns: narrowed(drawnRuns, own) } : [];
  });
}

/** A group that spans several facets becomes one for each, since its runs' results are on different scales. */
export function byFacet(subjects: readonly Subject[], hparams: Model['hparams'], key: string): readonly Subject[] {
  const groups = subjects.filter(({ isGroup }) => isGroup);
  const facets = facetsOf(groups, ungrouped(groups), hparams, key);
  if (facets.length < 2) return subjects;
  const parts = facets.flatMap(({ name, drawn }) =>
    drawn.map((group) => ({ ...group, label: `${name} · ${group.label}`, fullName: `${name} · ${group.fullName}` })),
  );
  return [...parts, ...subjects.filter(({ isGroup }) => !isGroup)];
}

export const facetKeys = (model: Pick<Model, 'hparams'>): string[] =>
  designedKeys(model).filter((key) => model.hparams.some((own) => own.key === key && own.values.length <= MAX_FACETS));

/** If one other setting is left, its values are what is compared, and each keeps its colour from chart to chart. */
export function facetingBy(model: Pick<Model, 'hparams'>, view: View, facetBy: string): Partial<View> {
  const others = designedKeys(model).filter((key) => key !== facetBy);
  const isOpen = view.groupBy === 'none' || view.groupBy === 'seed' || view.groupKey === facetBy;
  return facetBy && others.length === 1 && isOpen ? { facetBy, groupBy: 'hparam', groupKey: others[0] } : { facetBy };
}
