/** Brings the page's sources back after a reload, under the names that the view knows them by. */
import type { Guide, PlacedSource, Placement, SourceFacts } from '../protocol/sources.js';
import type { PageHooks } from '../viewer/shell/page-hooks.js';
import type { Pane } from '../viewer/shell/pane.js';
import { nameAll } from '../viewer/shell/source-words.js';
import { readLastVisit, type StoredSource, storeLastVisit, TabStorage } from './storage.js';

type Asking = 'queryPermission' | 'requestPermission';
type Guarded = Partial<Record<Asking, (options: { mode: 'read' }) => Promise<PermissionState>>>;

const MARKED_FILES = 20;

const pathsAndStamps = (files: SourceFacts['files']) =>
  files.flatMap(({ path, size, modified }) => [path, `${path} ${size} ${modified}`]);
const canReopen = ({ url, handle }: StoredSource | SourceFacts) => url !== undefined || handle !== undefined;

async function mayRead({ url, handle }: StoredSource, how: Asking): Promise<boolean> {
  if (!handle) return url !== undefined;
  try {
    return ((await (handle as Guarded)[how]?.({ mode: 'read' })) ?? 'granted') === 'granted';
  } catch (error) {
    // One click may be good for only one question. The rest stay on offer.
    if (error instanceof DOMException) return false;
    throw error;
  }
}

/** What the page opens by itself. */
export interface OwnSource {
  src: string | undefined;
  is(source: SourceFacts): boolean;
}

export class Restorer {
  readonly guide: Guide = {
    reserved: () => this.absent.map(({ placement }) => placement),
    placementOf: (source, unclaimed) => this.placementOf(source, unclaimed),
  };
  private readonly storage: TabStorage;
  private readonly isFirstVisit: boolean;
  private open: StoredSource[] = [];
  /** Those that were open before the reload, and are not now. */
  private absent: StoredSource[];
  /** Those of them that are on their way back, and need no mention. */
  private readonly returning: Set<StoredSource>;
  private lastVisit: StoredSource[] = [];

  constructor(
    private readonly pane: Pane,
    private readonly own: OwnSource | undefined,
    /** What `offers` gives has changed. */
    private readonly onChange: () => void,
  ) {
    this.storage = new TabStorage(own?.src);
    const stored = this.storage.read();
    this.isFirstVisit = !stored;
    this.absent = stored ?? [];
    this.returning = new Set(stored);
  }

  offers(): Pick<PageHooks, 'absent' | 'recent'> {
    const { lastVisit } = this;
    const missed = this.absent.filter((source) => !source.isOwn && !this.returning.has(source));
    const sources = missed.map((source) => ({
      name: source.placement.name,
      isFolder: source.isFolder,
      canReopen: canReopen(source),
    }));
    const absent = {
      sources,
      reopen: () => void this.reopen(missed, 'requestPermission'),
      forget: () => this.forget(),
    };
    if (this.absent.length > 0 || lastVisit.length === 0) return { absent, recent: undefined };
    const name = nameAll(lastVisit.map(({ placement }) => placement.name));
    return { absent, recent: { name, reopen: () => void this.resumeLastVisit('requestPermission') } };
  }

  /** Reopens what needs no click. `hasView` says whether the address has a view, which needs its logs. */
  async start(hasView: boolean): Promise<void> {
    const others = this.absent.filter(({ isOwn }) => !isOwn);
    await Promise.all(others.map((source) => this.storage.loadHandle(source)));
    if (!this.own) this.lastVisit = await readLastVisit();
    const isEmpty = this.open.length === 0 && !this.pane.logs;
    if (this.isFirstVisit && hasView && isEmpty) await this.resumeLastVisit('queryPermission');
    else await this.reopen(others, 'queryPermission');
  }

  /** Hears what is open, whenever that may have changed. */
  keep(sources: readonly PlacedSource[]): void {
    const open = sources.map((source): StoredSource => {
      const { files, ...facts } = source;
      // Those of a live source would change with every refresh.
      const marks = canReopen(source) ? [] : pathsAndStamps(files.slice(0, MARKED_FILES));
      return { ...facts, isOwn: this.own?.is(source) ?? false, marks };
    });
    const hasSameHandles = open.every(({ handle }, i) => handle === this.open[i]?.handle);
    if (hasSameHandles && JSON.stringify(open) === JSON.stringify(this.open)) return;
    this.open = open;
    const orders = new Set(open.map(({ placement }) => placement.order));
    this.absent = this.absent.filter(({ placement }) => !orders.has(placement.order));
    this.save();
  }

  private save(): void {
    const all = [...this.open, ...this.absent].sort((a, b) => a.placement.order - b.placement.order);
    this.storage.write(all);
    if (!this.own && this.returning.size === 0 && all.some(canReopen)) {
      this.lastVisit = all;
      void storeLastVisit(all);
    }
    this.onChange();
  }

  private forget(): void {
    this.absent = [];
    this.save();
  }

  private resumeLastVisit(how: Asking): Promise<void> {
    this.absent = this.lastVisit;
    return this.reopen(this.absent, how);
  }

  private async reopen(sources: readonly StoredSource[], how: Asking): Promise<void> {
    const allowed = [];
    for (const source of sources) {
      if (await mayRead(source, how)) allowed.push(source);
    }
    this.returning.clear();
    for (const source of allowed) this.returning.add(source);
    this.onChange();
    if (allowed.length > 0) await this.pane.restore(allowed.flatMap(({ handle, url }) => handle ?? url ?? []));
    // The viewer may not have drawn them yet.
    this.returning.clear();
    this.keep(this.pane.placedSources());
    this.onChange();
  }

  private async placementOf(source: SourceFacts, unclaimed: readonly Placement[]): Promise<Placement | undefined> {
    const waiting = this.absent.filter(({ placement }) => unclaimed.includes(placement));
    const isOwn = this.own?.is(source) ?? false;
    const known = waiting.find((stored) => (isOwn ? stored.isOwn : source.url && stored.url === source.url));
    if (known) {
      // The command may have been started again on another folder.
      const isRenamed = source.isFolder && known.ownName !== source.ownName;
      return isRenamed ? { ...known.placement, name: source.ownName } : known.placement;
    }
    if (isOwn || source.url) return undefined;

    const namesakes = [];
    for (const stored of waiting) {
      if (stored.isOwn || stored.url || stored.ownName !== source.ownName) continue;
      if (!stored.handle || !source.handle) namesakes.push(stored);
      else if (await stored.handle.isSameEntry(source.handle)) return stored.placement;
    }
    const marks = new Set(pathsAndStamps(source.files));
    const likeness = (stored: StoredSource) => stored.marks.filter((mark) => marks.has(mark)).length;
    return namesakes.sort((a, b) => likeness(b) - likeness(a)).at(0)?.placement;
  }
}
