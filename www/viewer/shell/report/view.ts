/** The view that goes into a report. It shows what the user saw, and names nothing that the report leaves out. */
import { foldersAbove } from '../../../base/paths.js';
import type { ReportPlan } from '../../../export/report-plan.js';
import type { Attachment } from '../../../protocol/state.js';
import { additionsTo } from '../../model/additions.js';
import type { CardDefinition } from '../../model/card-definition.js';
import { beforePromotion } from '../../model/cards.js';
import { colorsOf } from '../../model/color-book.js';
import type { Contents } from '../../model/contents.js';
import { narrowed, type Subject } from '../../model/groups.js';
import type { Model } from '../../model/model.js';
import { exactly, literal, mentionsOnly, sameGrouping } from '../../model/patterns.js';
import type { Run } from '../../model/runs.js';
import { createTabber, PINNED_TAB, SEARCH_TAB } from '../../model/tabs.js';
import { indexTags } from '../../model/tags.js';
import { type ChartSettings, compactView, defaultView, type View } from '../../model/view.js';
import type { PanelDefinition, PanelState } from '../../ui/panel.js';

export interface Seen {
  model: Model;
  view: View;
  /** The id of the open tab, which the view may have left to the viewer. */
  tab: string;
  cards: readonly CardDefinition[];
  panels: readonly PanelDefinition[];
}

function chartOf(settings: ChartSettings, scalars: ReadonlySet<string>): ChartSettings {
  const { id, expanded, smoothing, logY, yMin, yMax, bands, step, everyPoint, bySteps, rightAxis } = settings;
  const overlay = settings.overlay?.filter((tag) => scalars.has(tag));
  const kept = { id, expanded, smoothing, logY, yMin, yMax, overlay, bands, step, everyPoint, bySteps, rightAxis };
  return kept satisfies Record<keyof ChartSettings, unknown>;
}

function groupingOf({ groupBy, groupKey }: View, runs: readonly Run[]): Pick<View, 'groupBy' | 'groupKey'> {
  const none = { groupBy: 'none', groupKey: '' } as const;
  if (groupBy === 'hparam') return runs.some(({ hparams }) => hparams.has(groupKey)) ? { groupBy, groupKey } : none;
  if (groupBy !== 'regex') return { groupBy, groupKey: '' };
  const names = runs.map(({ id }) => id);
  const pattern = groupKey === '' ? undefined : sameGrouping(groupKey, names);
  return pattern === undefined ? none : { groupBy, groupKey: pattern };
}

/** A group of seeds may be named for a hyperparameter that only other runs have, as in `vit dropout=none`. */
function nameWithout(name: string, keys: readonly string[]): string {
  let rest = name;
  for (const key of keys) rest = rest.replace(new RegExp(`(^| )${literal(key)}=none(?:, |\\b)`), '$1');
  return rest === name ? name : rest.replace(/,? (?= |$)/, '').trim() || 'all seeds';
}

function seedGroupsOf({ hparams }: Model, drawn: readonly Subject[]): View['seedGroups'] {
  const runs = drawn.flatMap((subject) => subject.runs);
  const absent = hparams.map(({ key }) => key).filter((key) => runs.every((run) => !run.hparams.has(key)));
  return drawn.flatMap(({ runs, isGroup, fullName }) => {
    const name = isGroup ? nameWithout(fullName, absent) : '';
    return runs.map(({ id }): [string, string] => [id, name]);
  });
}

/** A panel's numbers are about its files, so its settings stay or go together. */
function panelsOf({ view, panels }: Seen, contents: Contents, hasAllFiles: boolean): View['panels'] {
  const pathsOf = ({ path }: Attachment) => [path, ...foldersAbove(path).map((folder) => `${folder || '.'}/`)];
  const paths = new Set<unknown>(contents.attachments.flatMap(pathsOf));
  const names = contents.attachments.flatMap(({ path, arrays }) => [path, ...arrays]);
  function isSafe({ plainSettings = [] }: PanelDefinition, state: PanelState): boolean {
    const texts = Object.entries(state).filter(
      ([key, value]) => typeof value === 'string' && !plainSettings.includes(key),
    );
    const isKnown = (text: unknown) => paths.has(text) || names.some((name) => name.includes(String(text)));
    // Without a file of its own choice, a panel takes the first, which may now be another.
    const isAnchored = hasAllFiles || texts.some(([, text]) => paths.has(text));
    return isAnchored && texts.every(([, text]) => isKnown(text));
  }
  const kept = panels.filter(
    (panel) => view.panels[panel.id] && panel.applies(contents) && isSafe(panel, view.panels[panel.id]),
  );
  return Object.fromEntries(kept.map(({ id }) => [id, view.panels[id]]));
}

/** What the report's own tabs and cards will be. */
function cardsOf({ view, cards: definitions, panels }: Seen, contents: Contents) {
  const tags = indexTags(contents.catalog, definitions);
  const promoted = view.promoted.filter((path) => tags.scalars.some((tag) => tag.startsWith(`${path}/`)));
  const { all } = createTabber(definitions, panels)(contents, tags, {
    ...defaultView(),
    promoted,
    search: view.search,
  });
  const cards = all.flatMap((tab) => tab.cards ?? []);
  const found = all.find(({ id }) => id === SEARCH_TAB)?.cards ?? [];
  const names = cards.flatMap(({ path, tags }) => [path, ...tags.map(({ tag }) => tag)]);
  const foundPaths = [...new Set(found.map(({ path }) => path))];
  let search = '';
  if (found.length > 0) search = mentionsOnly(view.search, names) ? view.search : exactly(foundPaths);
  return {
    promoted,
    search,
    scalars: new Set(tags.scalars),
    tabIds: new Set([PINNED_TAB, ...all.map(({ id }) => id)]),
    cardIds: new Set([...cards, ...cards.flatMap(beforePromotion)].map(({ id }) => id)).add('search:together'),
  };
}

export function reportView(seen: Seen, plan: ReportPlan): Partial<View> {
  const { model, view } = seen;
  const facts = plan.runs.map((run) => run.facts);
  const additions = additionsTo(plan.catalog, facts, view.derived, view.joins);
  const contents: Contents = { ...additions, attachments: [...plan.files.keys()], partial: false };
  const { promoted, search, scalars, tabIds, cardIds } = cardsOf(seen, contents);
  const drawn = narrowed(model.listed, model.selected);
  const runs = drawn.flatMap((subject) => subject.runs);
  const grouping = groupingOf(view, runs);
  const tab = seen.tab === SEARCH_TAB ? view.tab : seen.tab;
  const hasAxis = typeof view.x === 'string' || scalars.has(view.x.tag);
  const hasZoom = hasAxis && (!view.zoomScale.startsWith('tag:') || scalars.has(view.zoomScale.slice(4)));
  const metrics = view.metrics?.filter((tag) => scalars.has(tag));
  const hasRun = (id: string) => runs.some((run) => run.id === id);
  const keyIfThere = (key: string) => (runs.some(({ hparams }) => hparams.has(key)) ? key : '');
  const { moment } = view;
  function column(id: string): string {
    const [, kind, name] = /^(hparam|last|min|max):(.*)$/s.exec(id) ?? [];
    const isThere = kind === 'hparam' ? runs.some(({ hparams }) => hparams.has(name)) : scalars.has(name);
    return id === 'name' || id.startsWith('timing:') || isThere ? id : '';
  }

  // No field is copied wholesale, so a new one does not compile until it is decided on here.
  return compactView({
    version: view.version,
    tab: tabIds.has(tab) ? tab : '',
    search,
    kind: view.kind,
    pins: view.pins.filter((id) => cardIds.has(id)),
    promoted,
    searchAs: view.searchAs,
    derived: Array.from(additions.expressions, ([tag, expression]) => ({ tag, expression })),
    joins: [...additions.jobs.values()],
    runSettings: view.runSettings.filter(({ id }) => hasRun(id)),
    marks: view.marks,
    moment: moment && hasRun(moment.run) && scalars.has(moment.tag) ? moment : null,
    facetBy: keyIfThere(view.facetBy),

    // The report has only the runs that these chose, and has each repeat as a run.
    runFilter: '',
    conditions: [],
    brushes: [],
    shown: runs.filter(({ secondary }) => secondary).map(({ id }) => id),
    hidden: [],
    others: true,
    solo: [],
    splitRepeats: false,
    joinRepeats: view.joinRepeats && !view.splitRepeats,
    groupBy: grouping.groupBy,
    groupKey: grouping.groupKey,
    seedGroups: grouping.groupBy === 'seed' ? seedGroupsOf(model, drawn) : [],
    center: view.center,
    band: view.band,
    iqm: view.iqm,
    bootstrap: view.bootstrap,
    colors: colorsOf(grouping, drawn),

    x: hasAxis ? view.x : 'step',
    zoom: hasZoom ? view.zoom : null,
    zoomScale: hasZoom ? view.zoomScale : '',
    smoothing: view.smoothing,
    logX: view.logX,
    logY: view.logY,
    clipOutliers: view.clipOutliers,
    superseded: view.superseded,
    size: view.size,
    sidebarWidth: view.sidebarWidth,
    charts: view.charts.filter(({ id }) => cardIds.has(id)).map((settings) => chartOf(settings, scalars)),
    // It has no tables left to read.
    stepColumn: '',

    metrics: metrics && (metrics.length > 0 || view.metrics?.length === 0) ? metrics : null,
    sortBy: column(view.sortBy),
    descending: view.descending,
    differencesOnly: view.differencesOnly,
    groupsOnly: view.groupsOnly,
    target: column(view.target),
    scatterOf: view.scatterOf && (keyIfThere(view.scatterOf) || '*'),
    timing: view.timing,
    scoreOf: view.scoreOf,
    panels: panelsOf(seen, contents, plan.leftOut.files.length === 0),
  });
}
