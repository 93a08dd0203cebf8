/** The views that this browser keeps: named ones, and the last of each set of logs. It is a stored format. */
import type { PlacedSource } from '../protocol/sources.js';
import { compactView, type View } from '../viewer/model/view.js';
import type { Pane } from '../viewer/shell/pane.js';
import type { ViewShelf } from '../viewer/ui/context.js';

interface LastView {
  /** The names and addresses of its sources. */
  key: string;
  /** Some of their files, which tell them from namesakes. */
  paths: string[];
  view: unknown;
}

interface Stored {
  version: 1;
  named: { name: string; view: unknown }[];
  /** The latest first. */
  last: LastView[];
}

const KEY = 'tensorpane-views';
const MOST_LAST_VIEWS = 30;
const MOST_PATHS = 20;
const WRITE_DELAY_MS = 300;

/** Nothing if storage is forbidden, or holds what a later release wrote. */
function read(): Stored | undefined {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) ?? '{"version":1,"named":[],"last":[]}') as Stored | null;
    return stored?.version === 1 && Array.isArray(stored.named) && Array.isArray(stored.last) ? stored : undefined;
  } catch (error) {
    if (error instanceof DOMException || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function write(change: (stored: Stored) => Partial<Stored>): void {
  const stored = read();
  if (!stored) throw new DOMException('This browser keeps no views for this page. Save the view to a file.');
  localStorage.setItem(KEY, JSON.stringify({ ...stored, ...change(stored) }));
}

export const namedViews: ViewShelf = {
  list: () => read()?.named ?? [],
  put: (name, view) =>
    write(({ named }) => ({ named: [...named.filter((one) => one.name !== name), ...(view ? [{ name, view }] : [])] })),
};

/** Colours come by themselves. */
const isChosen = (view: View) => Object.keys(compactView({ ...view, colors: '' })).length > 1;

export class LastViews {
  private hasSources = false;
  private unwritten: LastView | undefined;

  /** `place` tells apart the logs that one address may serve. */
  constructor(
    private readonly pane: Pane,
    private readonly place = '',
  ) {
    pane.addEventListener('viewchange', () => this.keep());
    addEventListener('pagehide', () => this.flush());
  }

  /** Hears what is open. The first logs get their last view back, unless a link or the user has chosen one. */
  follow(sources: readonly PlacedSource[]): void {
    const { pane } = this;
    const areFirst = !this.hasSources && sources.length > 0;
    this.hasSources = sources.length > 0;
    if (!areFirst || isChosen(pane.view)) return;
    this.flush();
    const view = read()?.last.find(this.isOf(this.identity(sources)))?.view;
    if (view === undefined) return;
    pane.view = view as Partial<View>;
    if (!isChosen(pane.view)) return;
    const { runFilter, conditions, brushes, solo, others, hidden } = pane.view;
    const hidesRuns =
      runFilter !== '' || !others || [conditions, brushes, solo, hidden].some(({ length }) => length > 0);
    if (hidesRuns) pane.say('Your last view of these logs is back, and it leaves out some runs.');
    pane.dispatchEvent(new CustomEvent('viewchange', { detail: pane.view }));
  }

  private identity(sources: readonly PlacedSource[]): Omit<LastView, 'view'> {
    return {
      key: JSON.stringify([this.place, ...sources.map(({ ownName, url }) => url?.split('?')[0] ?? ownName)]),
      paths: sources.flatMap(({ url, files }) => (url ? [] : files.slice(0, MOST_PATHS).map(({ path }) => path))),
    };
  }

  private isOf({ key, paths }: Omit<LastView, 'view'>): (last: LastView) => boolean {
    return (last) => last.key === key && (paths.length === 0 || last.paths.some((path) => paths.includes(path)));
  }

  private keep(): void {
    const sources = this.pane.placedSources();
    if (sources.length === 0) return;
    if (!this.unwritten) setTimeout(() => this.flush(), WRITE_DELAY_MS);
    this.unwritten = { ...this.identity(sources), view: compactView(this.pane.view) };
  }

  private flush(): void {
    const { unwritten } = this;
    this.unwritten = undefined;
    if (!unwritten) return;
    const isSame = this.isOf(unwritten);
    try {
      write(({ last }) => ({ last: [unwritten, ...last.filter((other) => !isSame(other))].slice(0, MOST_LAST_VIEWS) }));
    } catch (error) {
      // Storage may be forbidden or full. The address still has the view.
      if (!(error instanceof DOMException)) throw error;
    }
  }
}
