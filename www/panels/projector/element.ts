/** The Projector panel. Points are known by their rows, counted from 0. */
import { html, nothing, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { count } from '../../base/format.js';
import type { Neighbour } from '../../lib/projector.js';
import { memo } from '../../viewer/model/memo.js';
import { valueOf } from '../../viewer/ui/context.js';
import { checkbox, select } from '../../viewer/ui/controls.js';
import { define } from '../../viewer/ui/define.js';
import { iconButton } from '../../viewer/ui/icons.js';
import { InkProbe } from '../../viewer/ui/ink-probe.js';
import { Latest } from '../../viewer/ui/latest.js';
import type { PanelState } from '../../viewer/ui/panel.js';
import { base } from '../../viewer/ui/styles.js';
import { zoomButtons } from '../shared/camera.js';
import { FilePanel } from '../shared/file-panel.js';
import { stageStyles } from '../shared/stage-styles.js';
import { type Listing, renderKey, renderMatches, renderNeighbours, renderPoint } from './aside.js';
import { renderCheckpointAdvice } from './checkpoint.js';
import { type Choice, choiceOf } from './choice.js';
import { type Cloud, loadCloud } from './cloud.js';
import { renderMethod, renderMetric, renderSeries, renderSteps } from './controls.js';
import { createMarker } from './marking.js';
import { byPca, byUmap, type Projection } from './projection.js';
import { Scatter } from './scatter.js';
import { allSeries, type List, type Series } from './series.js';
import { settingsOf } from './settings.js';
import { projectorStyles } from './styles.js';
import { Tagged } from './tagged.js';

const LISTED_NEIGHBOURS = 20;
const TIP_COLUMNS = 5;
const HELP = 'The points. Arrow keys pan, plus and minus zoom, and 0 fits. Search to choose a point.';

@define('tensorpane-projector')
export class ProjectorPanel extends FilePanel<typeof import('./tasks.js')> {
  static override styles = [base, stageStyles, InkProbe.styles, projectorStyles];

  @state() private wanted = '';
  @state() private isSearching = false;
  /** The class that is shown alone. */
  @state() private alone: string | undefined;
  @state() private hovered: { point: number; place: string } | undefined;
  @query('.canvas') private canvas!: HTMLCanvasElement;
  private readonly probe = new InkProbe(this);
  private readonly lists = new Latest<List[]>(this);
  private readonly cloud = new Tagged<Cloud>(this);
  private readonly projection = new Tagged<Projection>(this);
  private readonly neighbours = new Tagged<Neighbour[]>(this);
  private readonly marker = createMarker();
  private readonly seriesOf = memo(allSeries);
  private scatter: Scatter | undefined;
  private all: Series[] = [];
  private choice: Choice | undefined;
  private settings = settingsOf({});

  /** Any setting is of the embedding that is shown, so that is kept too. */
  private readonly set = (settings: PanelState): void => {
    if (settings.name !== undefined && settings.name !== this.choice?.series.name) this.wanted = '';
    this.change({ file: this.choice?.series.file, name: this.choice?.series.name, ...settings });
  };

  private get selected(): number | undefined {
    const { selected } = this.settings;
    return selected !== undefined && selected < (this.cloud.value?.points ?? 0) ? selected : undefined;
  }

  /** Whether names tell the points apart, as words do, and no pictures do that already. */
  private get canName(): boolean {
    const { names, points = 0, sprite } = this.cloud.value ?? {};
    return (names?.values.length ?? 0) > points / 2 && !(sprite && this.settings.pictures);
  }

  private get error(): string | undefined {
    return this.lists.error ?? this.choice?.fault ?? this.cloud.error ?? this.projection.error ?? this.neighbours.error;
  }

  protected override willUpdate(): void {
    const { backend, files, run } = this;
    const listed = files.filter(({ kind }) => kind === 'embeddings');
    const paths = listed.map(({ path }) => path);
    this.lists.ask([backend, JSON.stringify(listed)], (signal) => run(signal, 'lists', paths));
    this.all = this.lists.value ? this.seriesOf(this.lists.value, files) : [];
    this.choice = choiceOf(this.all, files, this.state);
    this.settings = settingsOf(this.state);
    const { files: parts, key } = this.choice ?? {};
    this.cloud.ask([backend, key], parts && ((signal) => loadCloud(backend, run, parts, signal)));
    this.askAboutCloud();
  }

  private askAboutCloud(): void {
    const { run, settings, selected } = this;
    const { method, x, y, metric, neighbours, seed } = settings;
    const [cloud, source] = [this.cloud.value, this.choice?.files?.source];
    if (!cloud || !source) {
      this.projection.ask([]);
      this.neighbours.ask([]);
      return;
    }
    if (method === 'pca') {
      this.projection.ask([cloud, x, y], (signal) => byPca(run, signal, source, settings));
    } else {
      const isUnfinished = ({ progress }: Projection) => progress < 1;
      this.projection.ask(
        [cloud, metric, neighbours, seed],
        (signal) => byUmap(run, signal, source, settings, cloud),
        isUnfinished,
      );
    }
    if (selected === undefined) this.neighbours.ask([]);
    else
      this.neighbours.ask([cloud, selected, metric], (signal) =>
        run(signal, 'nearest', source, selected, metric, LISTED_NEIGHBOURS),
      );
  }

  private marks(cloud: Cloud) {
    return this.marker(cloud, this.probe.ink, {
      color: this.settings.color,
      wanted: this.isSearching || this.selected === undefined ? this.wanted : '',
      alone: this.alone,
      selected: this.selected,
      neighbours: this.neighbours.value,
    });
  }

  protected override updated(): void {
    this.scatter ??= new Scatter(this.canvas);
    const [cloud, plane] = [this.cloud.value, this.projection.value?.plane];
    if (cloud && plane) {
      const { coloring, marked } = this.marks(cloud);
      const { selected, probe, settings } = this;
      const [hasPictures, hasNames] = [settings.pictures, settings.names && this.canName];
      this.scatter.show({ cloud, plane, coloring, marked, selected, ink: probe.ink, hasPictures, hasNames });
    } else if (this.error) {
      this.scatter.show(undefined);
    }
  }

  private readonly select = (point: number | undefined): void => {
    this.isSearching = false;
    this.set({ selected: point });
    if (point !== undefined) this.scatter?.reveal(point);
  };

  private onClick(event: MouseEvent): void {
    if (this.projection.value?.plane && !this.scatter?.camera.wasDragged) this.select(this.scatter?.pointAt(event));
  }

  private onMove(event: PointerEvent): void {
    const isPointing = event.buttons === 0 && this.projection.value?.plane;
    const point = isPointing ? this.scatter?.pointAt(event) : undefined;
    if (point === this.hovered?.point) return;
    const { clientWidth, clientHeight } = this.canvas;
    const { offsetX: x, offsetY: y } = event;
    const across = x < clientWidth / 2 ? `left:${x + 14}px` : `right:${clientWidth - x + 14}px`;
    const down = y < clientHeight / 2 ? `top:${y + 14}px` : `bottom:${clientHeight - y + 14}px`;
    this.hovered = point === undefined ? undefined : { point, place: `${across};${down}` };
  }

  private onType(event: Event): void {
    this.wanted = valueOf(event);
    this.isSearching = true;
  }

  private renderColors(cloud: Cloud, { coloring }: Listing): TemplateResult {
    if (cloud.columns.length === 0) {
      return html`<p class="muted" ?hidden=${this.selected !== undefined}>
        Click a point to list its nearest neighbours.
      </p>`;
    }
    const { values = [] } = coloring?.column ?? {};
    const choices = cloud.columns.map(({ name }, i): [string, string] => [String(i), name]);
    const chosen = String(cloud.columns.findIndex((column) => column === coloring?.column));
    const show = (code?: number) => {
      this.alone = code === undefined ? undefined : values[code];
      if (code === undefined) return;
      this.wanted = '';
      this.select(undefined);
    };
    const choose = (color: string) => {
      show();
      this.set({ color: Number(color) });
    };
    return html`<div class="row">
        <h3>Colour by</h3>
        ${select('Colour by', chosen, [['-1', 'nothing'], ...choices], choose)}
      </div>
      ${coloring ? renderKey(coloring, this.alone === undefined ? undefined : values.indexOf(this.alone), show) : nothing}`;
  }

  private renderSelected(listing: Listing, point: number): TemplateResult {
    const neighbours = this.neighbours.value;
    return html`<div class="row">
        <h2 class="grow">Point #${point}</h2>
        ${iconButton('close', 'Close the point', () => this.select(undefined))}
      </div>
      ${renderPoint(listing.cloud, point)}
      <div class="row">
        <h3 class="grow" title="In all ${count(listing.cloud.dimensions, 'dimension')}, not in the picture">
          Nearest points
        </h3>
        ${renderMetric(this.settings, this.set)}
      </div>
      ${neighbours ? renderNeighbours(listing, neighbours) : nothing}`;
  }

  private renderAside(cloud: Cloud | undefined): TemplateResult {
    const { coloring, matches } = (cloud && this.marks(cloud)) ?? {};
    const onKey = ({ key }: KeyboardEvent) => key === 'Enter' && matches?.length && this.select(matches[0]);
    const { selected } = this;
    const contents = (listing: Listing) => {
      const point = selected === undefined ? nothing : this.renderSelected(listing, selected);
      return html`${matches ? renderMatches(listing, matches) : point} ${this.renderColors(listing.cloud, listing)}`;
    };
    return html`<aside aria-label="Points">
      <input
        type="search"
        aria-label="Search points"
        placeholder=${cloud?.names ? 'Search points' : 'Go to a row, as #7'}
        .value=${live(this.wanted)}
        @input=${this.onType}
        @focus=${this.onType}
        @keydown=${onKey}
      />
      ${cloud ? contents({ cloud, coloring, select: this.select }) : nothing}
    </aside>`;
  }

  private renderOverlays(cloud: Cloud | undefined): TemplateResult {
    const { axes, progress = 0, plane } = this.projection.value ?? {};
    const { hovered, error } = this;
    const isRunning = cloud && this.settings.method === 'umap' && progress < 1 && !error;
    return html`${axes ? html`<span class="axis across">${axes[0]} →</span><span class="axis up">↑ ${axes[1]}</span>` : nothing}
    ${plane || isRunning || error ? nothing : html`<p class="empty" role="status">Reading the embedding…</p>`}
    ${
      isRunning
        ? html`<div class="progress card row">
            <progress aria-label="UMAP" value=${progress}></progress>${Math.floor(100 * progress)}%
            <button @click=${() => this.set({ method: 'pca' })}>Cancel</button>
          </div>`
        : nothing
    }
    ${
      cloud && hovered && hovered.point < cloud.points
        ? html`<div class="tip card" role="tooltip" .style=${hovered.place}>
            <b>#${hovered.point}</b>${renderPoint(cloud, hovered.point, TIP_COLUMNS)}
          </div>`
        : nothing
    }`;
  }

  private renderControls({ series, embedding, files }: Choice): TemplateResult {
    const { settings, set } = this;
    return html`<div class="controls">
      ${renderSeries(this.all, series, set)} ${renderSteps(series, embedding, set)}
      ${files ? renderMethod(settings, this.cloud.value?.dimensions ?? 0, set) : nothing}
      ${files?.sprite?.file ? checkbox('Pictures', settings.pictures, (pictures) => set({ pictures })) : nothing}
      ${this.canName ? checkbox('Names', settings.names, (names) => set({ names })) : nothing}
    </div>`;
  }

  protected override render(): TemplateResult {
    const { choice, error } = this;
    const [cloud, projection] = [this.cloud.value, this.projection.value];
    const isInCheckpoint = choice !== undefined && !choice.embedding.vectors;
    const faults = (this.lists.value ?? []).flatMap((list) => list.error ?? []);
    const notes = [...faults, ...(cloud?.notes ?? []), ...(projection?.notes ?? [])];
    const size = cloud ? `${count(cloud.points, 'point')}, ${count(cloud.dimensions, 'dimension')}` : '';
    const isEmpty = isInCheckpoint || (this.lists.value !== undefined && !choice) || (error !== undefined && !cloud);
    return html`${this.probe.render()} ${choice ? this.renderControls(choice) : nothing}
      <p class="summary" ?hidden=${isEmpty}><b>${size}</b>&ensp;<span class="muted">${projection?.caption}</span></p>
      ${error ? html`<p class="notice error" role="alert">${error}</p>` : nothing}
      ${notes.length > 0 ? html`<p class="notice" role="status">${notes.join(' ')}</p>` : nothing}
      ${isInCheckpoint ? renderCheckpointAdvice(choice.series.name) : nothing}
      <div class="stage" ?hidden=${isEmpty}>
        <div class="window">
          <canvas
            class="canvas ${projection?.plane ? '' : 'stale'} ${this.hovered ? 'pointing' : ''}"
            role="img"
            tabindex="0"
            aria-label=${HELP}
            @click=${this.onClick}
            @keydown=${({ key }: KeyboardEvent) => key === 'Escape' && this.select(undefined)}
            @pointermove=${this.onMove}
            @pointerleave=${() => (this.hovered = undefined)}
            @wheel=${() => (this.hovered = undefined)}
          ></canvas>
          ${this.renderOverlays(cloud)} ${zoomButtons(() => this.scatter?.camera)}
        </div>
        ${this.renderAside(cloud)}
      </div>`;
  }
}
