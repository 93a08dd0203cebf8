/** Keeps the view in the browser's history, so that a reload restores it, and Back undoes a change of tab or zoom. */
import { parseView, type View, withSettings } from '../viewer/model/view.js';
import type { Pane } from '../viewer/shell/pane.js';
import { viewFromHash, viewToHash } from './address.js';

/** Browsers limit how often the address may change. */
const WRITE_INTERVAL_MS = 110;
/** Zooms by wheel or keyboard that follow each other this closely are one step. */
const BURST_MS = 500;

/** What an entry of the history holds beside its address. */
interface EntryState {
  /** The same in entries that the user's own steps made from one another, and not in a link that was pasted. */
  trail?: number;
  /** They change as runs arrive, which is no reason to touch an address that the user has not changed. */
  colors?: string;
}

const entryState = (): EntryState => (history.state ?? {}) as EntryState;

const tabOf = ({ tab, search, promoted, x }: View) => JSON.stringify([tab, search !== '', promoted, x]);

function zoomOf({ zoom, charts }: View): string {
  const limited = charts.filter(({ yMin, yMax }) => yMin !== undefined || yMax !== undefined);
  return JSON.stringify([zoom, limited.map(({ id, yMin, yMax }) => [id, yMin, yMax].join()).sort()]);
}

/** The tab and zoom of `place`. What else was chosen since, such as runs and pins, stays. */
function movedTo(view: View, place: View): View {
  const { tab, search, promoted, x, zoom, zoomScale } = place;
  let moved: View = { ...view, tab, search, promoted, x, zoom, zoomScale };
  const cleared = view.charts.map(({ id }) => ({ id, yMin: undefined, yMax: undefined }));
  for (const { id, yMin, yMax } of [...cleared, ...place.charts]) {
    moved = { ...moved, ...withSettings(moved, id, { yMin, yMax }) };
  }
  return moved;
}

export class ViewHistory {
  /** The view of the current entry, though it may not be written yet. */
  private view: View;
  private trail = 0;
  /** Whether the address is ours to write. It may be bare, or a link that we could not read. */
  private ownsAddress = false;
  private unwritten = false;
  private cooling = false;
  private pressed = false;
  /** When the step of zooming that may still go on last changed. */
  private zoomedAt: number | undefined;

  /** `initial` is the view for an address that has none. */
  constructor(
    private readonly pane: Pane,
    private readonly initial: unknown,
  ) {
    this.view = pane.view;
    this.read();
    addEventListener('popstate', () => this.read());
    addEventListener('pointerdown', (event) => this.press(event), { capture: true });
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => (this.pressed = false));
    pane.addEventListener('viewchange', () => this.changed());
  }

  /** For the changes that the viewer makes by itself. */
  keepColors(): void {
    const { colors } = this.pane.view;
    if (colors === this.view.colors) return;
    this.view = { ...this.view, colors };
    this.writeSoon();
  }

  private read(): void {
    const { pane } = this;
    const linked = viewFromHash(location.hash);
    const { view, notice } = linked ?? parseView(this.initial);
    const { trail = 1 + Math.random(), colors = view.colors } = entryState();
    const isStep = trail === this.trail;
    pane.view = isStep ? movedTo(pane.view, view) : { ...view, colors };
    if (!isStep) pane.say(notice);
    this.view = pane.view;
    this.trail = trail;
    this.ownsAddress = isStep || (linked !== undefined && !notice);
    this.zoomedAt = undefined;
    this.writeSoon();
  }

  private press({ isPrimary }: PointerEvent): void {
    this.pressed = true;
    if (isPrimary) this.zoomedAt = undefined;
  }

  private changed(): void {
    const { view } = this.pane;
    const now = performance.now();
    const moved = tabOf(view) !== tabOf(this.view);
    const zoomed = zoomOf(view) !== zoomOf(this.view);
    const goesOn = this.zoomedAt !== undefined && (this.pressed || now - this.zoomedAt < BURST_MS);
    const isStep = moved || (zoomed && !goesOn);
    if (isStep) this.flush();
    if (moved || zoomed) this.zoomedAt = moved ? undefined : now;
    this.view = view;
    this.ownsAddress = true;
    if (isStep) this.write('pushState');
    else this.writeSoon();
  }

  /** A burst of changes is written at its start and its end. */
  private writeSoon(): void {
    this.unwritten = true;
    if (this.cooling) return;
    this.flush();
    this.cooling = true;
    setTimeout(() => {
      this.cooling = false;
      if (this.unwritten) this.writeSoon();
    }, WRITE_INTERVAL_MS);
  }

  private flush(): void {
    if (this.unwritten) this.write('replaceState');
  }

  private write(how: 'pushState' | 'replaceState'): void {
    this.unwritten = false;
    const state = { ...entryState(), trail: this.trail, colors: this.view.colors };
    try {
      history[how](state, '', this.ownsAddress ? viewToHash(this.view) : undefined);
    } catch (error) {
      // A frame with no address of its own has no history to keep the view in.
      if (!(error instanceof DOMException)) throw error;
    }
  }
}
