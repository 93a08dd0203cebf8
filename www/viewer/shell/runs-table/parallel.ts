/** Parallel coordinates: an axis for each hyperparameter that differs, then a metric. Brushing selects runs. */
import { css, html, svg, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { shortened } from '../../../base/format.js';
import type { Tick } from '../../charts/axis.js';
import { colorStyle } from '../../model/colors.js';
import { memo } from '../../model/memo.js';
import { selection } from '../../model/runs.js';
import { Part } from '../../ui/context.js';
import { define } from '../../ui/define.js';
import { base } from '../../ui/styles.js';
import { Viewport } from '../../ui/viewport.js';
import type { Column, Row } from './columns.js';
import { type Dimension, layOut, MISSING } from './dimensions.js';

type Brush = [from: number, to: number];

const HEIGHT = 250;
/** Where the axes start, and how long they are. */
const TOP = 32;
const LENGTH = 186;

const yOf = (share: number) => TOP + (1 - share) * LENGTH;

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
      active.every(({ id, at }) => {
        const [from, to] = brushes.get(id) as Brush;
        return from <= at(row) && at(row) <= to;
      });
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
    const dragging = new AbortController();
    const { signal } = dragging;
    handle.addEventListener('pointermove', moved, { signal });
    handle.addEventListener('pointerup', moved, { signal });
    handle.addEventListener('lostpointercapture', () => dragging.abort(), { signal });
  }

  /** Arrow keys move a brush of a third of the axis, and Escape removes it. */
  private onKey(id: string, event: KeyboardEvent): void {
    const shift = { ArrowUp: 0.1, ArrowDown: -0.1 }[event.key];
    if (!shift && event.key !== 'Escape') return;
    event.preventDefault();
    if (!shift) return this.brush(id, undefined);
    const now = this.brushes.get(id);
    const highest = 0.68;
    const start = shift > 0 ? highest : 0;
    const from = now ? Math.max(MISSING - 0.02, Math.min(highest, now[0] + shift)) : start;
    this.brush(id, [from, from + 0.34]);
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
      const x = xOf(index);
      const brush = this.brushes.get(id);
      const isLast = index === dimensions.length - 1;
      const label = ({ at, label }: Tick) =>
        svg`<text x=${x + (isLast ? 8 : -8)} y=${yOf(at) + 4} text-anchor=${isLast ? 'start' : 'end'}>${shortened(label, 12)}</text>`;
      return svg`<line x1=${x} x2=${x} y1=${TOP} y2=${TOP + LENGTH} />${ticks.map(label)}
        <text class="name" x=${x} y=${TOP - 12} text-anchor="middle">${shortened(name, Math.min(24, Math.floor(pitch / 7)))}</text>
        ${brush && svg`<rect class="brush" x=${x - 6} width="12" y=${yOf(brush[1])} height=${(brush[1] - brush[0]) * LENGTH} />`}
        <rect class="handle" role="button" tabindex="0" aria-label="Select runs by ${name}, with the up and down arrows" x=${x - 14} width="28" y=${TOP - 6} height=${HEIGHT - TOP + 6}
          @pointerdown=${(event: PointerEvent) => this.drag(id, event)} @keydown=${(event: KeyboardEvent) => this.onKey(id, event)}><title>${name}</title></rect>`;
    };
    return html`<svg role="group" aria-label="Parallel coordinates" width=${width} height=${HEIGHT}>
      ${rows.map(line)}${repeat(dimensions, ({ id }) => id, axis)}
    </svg>`;
  }
}
