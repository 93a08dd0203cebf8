/** Parallel coordinates: an axis for each hyperparameter that differs, then a metric. Brushing selects runs. */
import { css, html, svg, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { shortened } from '../../../base/format.js';
import { fit, scaleOf, type Tick, ticksOf } from '../../charts/axis.js';
import { colorStyle } from '../../model/colors.js';
import { compareValues, type Hparam, type HparamColumn, hparamText } from '../../model/hparams.js';
import { memo } from '../../model/memo.js';
import { selection } from '../../model/runs.js';
import { Part } from '../../ui/context.js';
import { define } from '../../ui/define.js';
import { base } from '../../ui/styles.js';
import { Viewport } from '../../ui/viewport.js';
import { type Column, hparamColumn, type Row } from './columns.js';

interface Dimension {
  id: string;
  name: string;
  ticks: Tick[];
  /** From 0 at the bottom to 1. A run without the value is below that. */
  at(row: Row): number;
}

type Brush = [from: number, to: number];

const [HEIGHT, TOP, LENGTH] = [250, 32, 186];
const MISSING = -0.1;
const MAX_AXES = 24;
const MAX_LABELS = 10;

const yOf = (share: number) => TOP + (1 - share) * LENGTH;

/** A few values are evenly spaced. Many numbers get a scale, a logarithmic one if they span orders of magnitude. */
function dimension(column: Column, rows: Row[]): Dimension {
  const known = (value: Hparam | undefined): value is Hparam =>
    value !== undefined && (typeof value !== 'number' || Number.isFinite(value));
  const values = [...new Set(rows.map(column.value).filter(known))].sort(compareValues);
  let place: (value: Hparam) => number;
  let ticks: Tick[];
  if (values.length > (column.tag === undefined ? 6 : 0) && values.every((value) => typeof value === 'number')) {
    const [low, high] = [values[0], values[values.length - 1]];
    const log = low > 0 && high / low >= 100;
    const axis = {
      ...fit([low, high], log, 0.03),
      log,
      label: '',
      unit: values.every(Number.isInteger) ? ('whole' as const) : undefined,
    };
    [place, ticks] = [scaleOf(axis) as typeof place, ticksOf(axis, 5)];
  } else {
    const shares = new Map(
      values.map((value, i) => [value, values.length > 1 ? 0.03 + (0.94 * i) / (values.length - 1) : 0.5]),
    );
    place = (value) => shares.get(value) ?? MISSING;
    ticks = values
      .filter((_, i) => i % Math.ceil(values.length / MAX_LABELS) === 0)
      .map((value) => ({ at: place(value), label: hparamText(value) }));
  }
  if (!rows.map(column.value).every(known)) ticks.push({ at: MISSING, label: 'none' });
  const at = (row: Row) => (known(column.value(row)) ? place(column.value(row) as Hparam) : MISSING);
  return { id: column.id, name: column.tag ?? column.name, ticks, at };
}

function layOut(groups: Row[], hparams: HparamColumn[], target: Column): { rows: Row[]; dimensions: Dimension[] } {
  const rows = groups
    .flatMap((row) => (row.isGroup ? row.members : row))
    .filter(({ runs }) => runs[0].hparams.size > 0);
  const columns = hparams
    .filter(({ differs }) => differs)
    .slice(0, MAX_AXES)
    .map(({ key }) => hparamColumn(key));
  return { rows, dimensions: [...columns, target].map((column) => dimension(column, rows)) };
}

@define('tensorpane-parallel')
export class Parallel extends Part {
  static override styles = [
    base,
    css`
      :host {
        display: block;
        overflow-x: auto;
      }
      svg {
        display: block;
        font-size: 11px;
        user-select: none;
      }
      polyline {
        fill: none;
        stroke: var(--color);
        stroke-width: 1.5;
        opacity: 0.85;
      }
      polyline.off {
        opacity: 0.12;
      }
      polyline.lit {
        stroke-width: 3.5;
        opacity: 1;
      }
      line {
        stroke: var(--muted);
      }
      text {
        pointer-events: none;
        fill: var(--muted);
        stroke: var(--surface);
        stroke-width: 3;
        paint-order: stroke;
      }
      .name {
        font-size: 12px;
        fill: var(--text);
      }
      .brush {
        fill: color-mix(in srgb, var(--accent) 25%, transparent);
        stroke: var(--accent);
      }
      .handle {
        cursor: crosshair;
        touch-action: none;
        fill: transparent;
      }
    `,
  ];

  @property({ attribute: false }) rows: Row[] = [];
  @property({ attribute: false }) target!: Column;
  @state() private brushes: ReadonlyMap<string, Brush> = new Map();
  private readonly viewport = new Viewport(this, () => this);
  private readonly layOut = memo(layOut);

  protected override onHighlight(): void {
    this.requestUpdate();
  }

  private brush(id: string, brush: Brush | undefined): void {
    const brushes = new Map(this.brushes);
    if (brush) brushes.set(id, brush);
    else if (!brushes.delete(id)) return;
    this.brushes = brushes;
    const { runs, hparams, change } = this.context;
    const { rows, dimensions } = this.layOut(this.rows, hparams, this.target);
    const active = dimensions.filter(({ id }) => brushes.has(id));
    const passes = (row: Row) =>
      active.every(
        ({ id, at }) => (brushes.get(id) as Brush)[0] <= at(row) && at(row) <= (brushes.get(id) as Brush)[1],
      );
    const wanted =
      active.length > 0 ? rows.filter(passes).map(({ runs }) => runs[0]) : runs.filter(({ secondary }) => !secondary);
    change(selection(runs, new Set(wanted), active.length === 0));
  }

  private drag(id: string, start: PointerEvent): void {
    const handle = start.target as SVGElement;
    const top = (handle.ownerSVGElement as SVGElement).getBoundingClientRect().top;
    const share = ({ clientY }: PointerEvent) =>
      Math.max(MISSING - 0.04, Math.min(1.02, 1 - (clientY - top - TOP) / LENGTH));
    const moved = (event: PointerEvent) => {
      const ends = [share(start), share(event)].sort((a, b) => a - b) as Brush;
      this.brush(id, ends[1] - ends[0] > 0.02 ? ends : undefined);
    };
    handle.setPointerCapture(start.pointerId);
    handle.onpointermove = handle.onpointerup = moved;
    handle.addEventListener('lostpointercapture', () => (handle.onpointermove = handle.onpointerup = null), {
      once: true,
    });
  }

  /** Arrow keys move a brush of a third of the axis, and Escape removes it. */
  private onKey(id: string, event: KeyboardEvent): void {
    const shift = { ArrowUp: 0.1, ArrowDown: -0.1 }[event.key];
    if (!shift && event.key !== 'Escape') return;
    event.preventDefault();
    const now = this.brushes.get(id);
    const from = now && shift ? Math.max(MISSING - 0.02, Math.min(0.68, now[0] + shift)) : shift === 0.1 ? 0.68 : 0;
    this.brush(id, shift ? [from, from + 0.34] : undefined);
  }

  protected override render(): TemplateResult {
    const { hparams, selected, link } = this.context;
    const { rows, dimensions } = this.layOut(this.rows, hparams, this.target);
    const width = Math.max(this.viewport.width, dimensions.length * 110);
    const pitch = (width - 160) / (dimensions.length - 1);
    const xOf = (index: number) => Math.round(80 + index * pitch);
    const line = (row: Row) => {
      const points = dimensions.map(({ at }, i) => `${xOf(i)},${yOf(at(row)).toFixed(1)}`).join(' ');
      const state = link.includes(row.runs) ? 'lit' : selected.has(row.runs[0]) ? '' : 'off';
      return svg`<polyline class=${state} .style=${colorStyle(row.color)} points=${points} @pointerenter=${() => link.highlight(row.runs)} @pointerleave=${() => link.highlight()}><title>${row.label}</title></polyline>`;
    };
    const axis = ({ id, name, ticks }: Dimension, index: number) => {
      const [x, brush, isLast] = [xOf(index), this.brushes.get(id), index === dimensions.length - 1];
      const label = ({ at, label }: Tick) =>
        svg`<text x=${x + (isLast ? 8 : -8)} y=${yOf(at) + 4} text-anchor=${isLast ? 'start' : 'end'}>${shortened(label, 12)}</text>`;
      return svg`<line x1=${x} x2=${x} y1=${TOP} y2=${TOP + LENGTH} />${ticks.map(label)}
        <text class="name" x=${x} y=${TOP - 12} text-anchor="middle">${shortened(name, Math.min(24, Math.floor(pitch / 7)))}</text>
        ${brush && svg`<rect class="brush" x=${x - 6} width="12" y=${yOf(brush[1])} height=${(brush[1] - brush[0]) * LENGTH} />`}
        <rect class="handle" role="button" tabindex="0" aria-label="Select runs by ${name}, with the up and down arrows" x=${x - 14} width="28" y=${TOP - 6} height=${HEIGHT - TOP + 6}
          @pointerdown=${(event: PointerEvent) => this.drag(id, event)} @keydown=${(event: KeyboardEvent) => this.onKey(id, event)}><title>${name}</title></rect>`;
    };
    return html`<svg role="group" aria-label="Parallel coordinates" width=${width} height=${HEIGHT}>
      ${rows.map(line)}${dimensions.map(axis)}
    </svg>`;
  }
}
