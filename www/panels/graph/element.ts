/** The Graph panel. Items are known by numbers, which hold for one graph, with or without its plumbing. */
import { html, nothing, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { count } from '../../base/format.js';
import type { Item } from '../../lib/graph.js';
import { graphAt } from '../../protocol/graph-paths.js';
import type { Attachment } from '../../protocol/state.js';
import { valueOf } from '../../viewer/ui/context.js';
import { checkbox, select } from '../../viewer/ui/controls.js';
import { define } from '../../viewer/ui/define.js';
import { download } from '../../viewer/ui/download.js';
import { icon, iconButton } from '../../viewer/ui/icons.js';
import { Latest } from '../../viewer/ui/latest.js';
import { base } from '../../viewer/ui/styles.js';
import { Camera, zoomButtons } from '../shared/camera.js';
import { FilePanel } from '../shared/file-panel.js';
import { stageStyles } from '../shared/stage-styles.js';
import { type Box, HEADER_HEIGHT, type Picture } from './boxes.js';
import { renderDetails, renderResults } from './details.js';
import { drawingStyles, type Marks, pictureFile, renderPicture } from './drawing.js';
import { graphStyles } from './styles.js';
import type { Choice, Description, Drawing } from './tasks.js';

const NO_PICTURE: Picture = { width: 1, height: 1, boxes: [], arrows: [], omitted: 0 };
const MAX_OPEN = 300;
const HELP = 'Graph. Arrow keys pan, plus and minus zoom, and 0 fits. Tab goes to its nodes, and Enter opens one.';

function titleOf({ path }: Attachment): string {
  const { run, tag, form } = graphAt(path);
  const what = form === 'keras' ? 'Keras layers' : tag === '__run_graph__' ? '' : tag;
  return [run === '.' && what ? '' : run, what].filter(Boolean).join(' · ');
}

const boxOf = ({ boxes }: Picture, id: number | undefined) =>
  boxes.find(({ item, role }) => item.id === id && role !== 'stub');

@define('tensorpane-graph')
export class GraphPanel extends FilePanel<typeof import('./tasks.js')> {
  static override styles = [base, stageStyles, drawingStyles, graphStyles];

  @state() private wanted = '';
  @state() private isSearching = false;
  @query('.canvas') private canvas!: SVGSVGElement;
  private camera: Camera | undefined;
  /** Each answer is with the graph that it is of, since it stays until the next has come. */
  private readonly drawing = new Latest<Drawing & { of: string }>(this);
  private readonly description = new Latest<{ of: string; item: Description | undefined }>(this);
  private readonly results = new Latest<{ of: string; found: [Item[], number] }>(this);
  private onScreen: { of: string; picture: Picture } | undefined;
  /** The item to keep in its place, or to bring into sight, once it is laid out. */
  private aim: { id: number; isJump: boolean } | undefined;

  private get graphs(): Attachment[] {
    return this.files.filter(({ kind }) => kind === 'graph');
  }

  /** By default a Keras model's layers, which say more than its operations. */
  private get file(): Attachment {
    const { graphs } = this;
    const isKeras = ({ path }: Attachment) => graphAt(path).form === 'keras';
    return graphs.find(({ path }) => path === this.state.file) ?? graphs.find(isKeras) ?? graphs[0];
  }

  private get choice(): Choice {
    return { path: this.file.path, withPlumbing: this.state.plumbing === true };
  }

  private get key(): string {
    return JSON.stringify([this.choice, this.file.version]);
  }

  private get selected(): number | undefined {
    const { selected } = this.state;
    return typeof selected === 'number' && selected > 0 ? selected : undefined;
  }

  private current<Answer extends { of: string }>({ value }: Latest<Answer>): Answer | undefined {
    return value?.of === this.key ? value : undefined;
  }

  private get described(): Description | undefined {
    const item = this.current(this.description)?.item;
    return this.selected === undefined ? undefined : item;
  }

  private get marks(): Marks {
    const traced = this.state.trace === true ? this.described?.traced : undefined;
    return { selected: this.selected, traced: traced && new Set(traced) };
  }

  private get open(): number[] | undefined {
    const { open } = this.state;
    return typeof open === 'string' ? (open.match(/\d+/g) ?? []).slice(-MAX_OPEN).map(Number) : undefined;
  }

  protected override willUpdate(): void {
    const { backend, choice, key: of, open, selected, wanted } = this;
    this.drawing.ask([backend, of, String(open)], async (signal) => ({
      of,
      ...(await this.run(signal, 'draw', choice, open)),
    }));
    if (selected !== undefined) {
      this.description.ask([backend, of, selected], async (signal) => ({
        of,
        item: await this.run(signal, 'describe', choice, selected),
      }));
    }
    if (wanted) {
      this.results.ask([backend, of, wanted], async (signal) => ({
        of,
        found: await this.run(signal, 'search', choice, wanted),
      }));
    }
  }

  protected override updated(): void {
    const content = this.canvas.firstElementChild as SVGGElement;
    this.camera ??= new Camera(this.canvas, {
      size: () => this.onScreen?.picture ?? NO_PICTURE,
      show: (scale, { x, y }) => content.setAttribute('transform', `translate(${x} ${y}) scale(${scale})`),
      maxScale: 4,
      margin: 20,
      // A graph is mostly long, so the wheel goes along it.
      wheel: 'pans',
    });
    const [before, now] = [this.onScreen, this.current(this.drawing)];
    if (!now) return;
    this.onScreen = now;
    const box = boxOf(now.picture, this.aim?.id);
    const earlier = before && boxOf(before.picture, this.aim?.id);
    const topOf = ({ x, y, width }: Box) => ({ x: x + width / 2, y });
    if (before?.of !== now.of) this.camera.fit({ readable: true });
    else if (box && earlier) this.camera.follow(topOf(earlier), topOf(box));
    if (box) this.camera.reveal(box, { readable: this.aim?.isJump });
    // What stands beside the graph takes some of its room.
    if (!this.drawing.pending && !this.description.pending) this.aim = undefined;
  }

  private choose(settings: { file?: string; plumbing?: boolean }): void {
    this.change({ ...settings, open: undefined, selected: undefined });
  }

  private select(item: Item, open: number[], isJump: boolean): void {
    this.aim = { id: item.id, isJump };
    this.isSearching = false;
    this.change({ file: this.file.path, selected: item.id, open: [...new Set(open)].join() });
  }

  private get opened(): number[] {
    return this.open ?? this.current(this.drawing)?.open ?? [];
  }

  private readonly goTo = (item: Item): void => this.select(item, [...this.opened, ...item.within], true);

  private activate({ item, role }: Box): void {
    const others = this.opened.filter((id) => id !== item.id);
    if (role === 'stub') this.goTo(item);
    else this.select(item, role === 'closed' ? [...others, item.id] : others, false);
  }

  private boxAt({ target }: Event): Box | undefined {
    const index = (target as Element).closest<SVGElement>('.box')?.dataset.box;
    return index === undefined ? undefined : this.onScreen?.picture.boxes[Number(index)];
  }

  private onClick(event: MouseEvent): void {
    if (this.camera?.wasDragged) return;
    const box = this.boxAt(event);
    // An open scope closes by its header. The rest of it is the ground on which its contents stand.
    const isGround = box?.role === 'open' && (event.target as Element).matches('.body');
    if (box && !isGround) this.activate(box);
    else this.change({ selected: undefined });
  }

  private onKey(event: KeyboardEvent): void {
    const box = this.boxAt(event);
    if (event.key === 'Escape') this.change({ selected: undefined });
    if (!box || (event.key !== 'Enter' && event.key !== ' ')) return;
    event.preventDefault();
    this.activate(box);
  }

  private onFocus(event: FocusEvent): void {
    const box = this.boxAt(event);
    const isByKeyboard = (event.target as Element).matches(':focus-visible');
    if (box && isByKeyboard) this.camera?.reveal({ ...box, height: box.role === 'open' ? HEADER_HEIGHT : box.height });
  }

  private onType(event: Event): void {
    this.wanted = valueOf(event);
    this.isSearching = true;
  }

  private onSearchKey({ key }: KeyboardEvent): void {
    const first = this.current(this.results)?.found[0].at(0);
    if (key === 'Enter' && this.wanted && first && !this.results.pending) this.goTo(first);
  }

  private renderControls(drawing: Drawing | undefined): TemplateResult {
    const { graphs, file } = this;
    const choices = graphs.map((graph): [string, string] => [graph.path, titleOf(graph)]);
    const save = () => drawing && download(`graph ${titleOf(file)}`, 'svg', pictureFile(drawing.picture, this.marks));
    const { shown = 0, folded = 0 } = drawing?.outline ?? {};
    const { withPlumbing } = this.choice;
    return html`<div class="controls">
      ${graphs.length > 1 ? select('Graph', file.path, choices, (file) => this.choose({ file })) : nothing}
      ${graphs.length === 1 && titleOf(file) !== '.' ? html`<b class="clip">${titleOf(file)}</b>` : nothing}
      <input
        type="search"
        aria-label="Search nodes"
        placeholder="Search nodes"
        .value=${live(this.wanted)}
        @input=${this.onType}
        @focus=${this.onType}
        @keydown=${this.onSearchKey}
      />
      ${checkbox('Constants and plumbing', withPlumbing, (plumbing) => this.choose({ plumbing }))}
      <span class="grow muted clip"
        >${drawing ? count(shown, 'node') : ''}${folded > 0 ? `, ${folded.toLocaleString('en-US')} folded` : ''}</span
      >
      <button ?disabled=${!drawing} @click=${save}>${icon('download')} Save as SVG</button>
    </div>`;
  }

  private renderAside(): TemplateResult | typeof nothing {
    const found = this.wanted && this.isSearching ? this.current(this.results)?.found : undefined;
    if (found) return html`<aside aria-label="Search results">${renderResults(found, this.goTo)}</aside>`;
    const { described } = this;
    if (!described) return nothing;
    return html`<aside aria-label="Details">
      <div class="row">
        <h2 class="grow">${described.item.label}</h2>
        ${iconButton('close', 'Close the details', () => this.change({ selected: undefined }))}
      </div>
      ${checkbox('Trace inputs', this.state.trace === true, (trace) => this.change({ trace }))}
      ${renderDetails(described, this.goTo)}
    </aside>`;
  }

  protected override render(): TemplateResult {
    const drawing = this.current(this.drawing);
    const error = this.drawing.pending ? undefined : this.drawing.error;
    const { picture = NO_PICTURE, outline } = drawing ?? {};
    const notes = [...(outline?.faults ?? [])];
    if (picture.omitted > 0)
      notes.push(`${count(picture.omitted, 'edge')} would not fit. A node's details list all of its own.`);
    return html`${this.renderControls(drawing)}
      ${error ? html`<p class="notice error" role="alert">${error}</p>` : nothing}
      ${notes.length > 0 ? html`<p class="notice" role="status">${notes.join(' ')}</p>` : nothing}
      <div class="stage">
        <div class="window">
          <svg
            class="canvas"
            role="group"
            tabindex="0"
            aria-label=${HELP}
            @click=${this.onClick}
            @keydown=${this.onKey}
            @focusin=${this.onFocus}
          >
            <g>${renderPicture(picture, this.marks)}</g>
          </svg>
          ${drawing || error ? nothing : html`<p class="empty" role="status">Reading the graph…</p>`}
          ${zoomButtons(() => this.camera)}
        </div>
        ${this.renderAside()}
      </div>`;
  }
}
