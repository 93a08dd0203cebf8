/** The pipeline as a tree, from its sources at the top to the consumer at the bottom. */
import { html, nothing, svg, type TemplateResult } from 'lit';
import { count } from '../../base/format.js';
import { formatShare, formatTime, label } from './format.js';
import type { Outline, OutlineRow } from './tasks.js';

const WIDTH = 168;
const HEIGHT = 40;
const COLUMN = WIDTH + 18;
const LEVEL = HEIGHT + 24;
/** Room for the stacked outlines and the bottleneck's tag. */
const MARGIN = 10;
const NAME_LENGTH = 20;

/** The middle of a box's top edge. */
interface Point {
  x: number;
  y: number;
}

/** Gives every source a column, and centres each other node under its sources. */
function layOut(rows: readonly OutlineRow[]): Point[] {
  const spans = rows.map(() => 0);
  for (let i = rows.length - 1; i >= 0; i--) {
    spans[i] ||= 1;
    if (i > 0) spans[rows[i].parent] += spans[i];
  }
  const depths = rows.map(() => 0);
  const starts = rows.map(() => 0);
  const taken = rows.map(() => 0);
  for (let i = 1; i < rows.length; i++) {
    const { parent } = rows[i];
    depths[i] = depths[parent] + 1;
    starts[i] = starts[parent] + taken[parent];
    taken[parent] += spans[i];
  }
  const deepest = Math.max(...depths);
  return rows.map((_, i) => ({ x: (starts[i] + spans[i] / 2) * COLUMN, y: MARGIN + (deepest - depths[i]) * LEVEL }));
}

function edge(from: Point, to: Point, skipped = 0) {
  const start = from.y + HEIGHT;
  const end = to.y - 5;
  const middle = (start + end) / 2;
  return svg`
    <path class=${skipped ? 'edge broken' : 'edge'} d="M${from.x} ${start}V${middle}H${to.x}V${end}" />
    <path class="arrow" d="M${to.x - 3.5} ${end - 1}h7l-3.5 5z" />
    ${skipped ? svg`<text class="share" x=${from.x - 7} y=${start + 13}>${skipped} more</text>` : nothing}`;
}

interface Box {
  name: string;
  detail: string;
  corner: string;
  tooltip: string;
  share: number;
  stacked: boolean;
  isBottleneck: boolean;
}

function box({ x, y }: Point, { name, detail, corner, tooltip, share, stacked, isBottleneck }: Box) {
  const sheet = (offset: number) =>
    svg`<rect class="sheet" x=${offset} y=${-offset} width=${WIDTH} height=${HEIGHT} rx="6" />`;
  return svg`
    <g class=${isBottleneck ? 'node bottleneck' : 'node'} transform="translate(${x - WIDTH / 2} ${y})">
      <title>${tooltip}</title>
      ${stacked ? [sheet(6), sheet(3)] : nothing} ${sheet(0)}
      <rect class="shade" width=${WIDTH} height=${HEIGHT} rx="6" fill-opacity=${0.34 * share} />
      <text class="name" x="9" y="17">${name}</text>
      <text class="detail" x="9" y="32">${detail}</text>
      <text class="share" x=${WIDTH - 9} y="32">${corner}</text>
      ${
        isBottleneck
          ? svg`<rect class="tag" x=${WIDTH - 71} y="-9" width="66" height="14" rx="7" />
              <text class="tag-text" x=${WIDTH - 38} y="1.5">bottleneck</text>`
          : nothing
      }
    </g>`;
}

function describe(row: OutlineRow): Box {
  const facts = [`#${row.id}`, formatTime(row.selfTimeNs)];
  if (row.parallelism !== undefined) facts[1] += ` / ${row.parallelism}`;
  const name = row.name.length > NAME_LENGTH ? `${row.name.slice(0, NAME_LENGTH - 1)}…` : row.name;
  const threads = count(row.parallelism ?? 1, 'thread');
  const copies = row.copies > 1 ? `, in each of ${row.copies} readers` : '';
  return {
    name: row.copies > 1 ? `${name} × ${row.copies}` : name,
    detail: facts.join(' · '),
    corner: formatShare(row.timeShare),
    tooltip: `${label(row)}: ${formatTime(row.selfTimeNs)} per element on ${threads}${copies}`,
    share: row.timeShare,
    stacked: row.copies > 1,
    isBottleneck: row.isBottleneck,
  };
}

export function renderGraph({ rows, bottleneck, consumerTimeNs }: Outline): TemplateResult {
  const points = layOut(rows);
  const consumer = { x: points[0].x, y: points[0].y + LEVEL };
  const width = 2 * consumer.x;
  const height = consumer.y + HEIGHT + 2;
  const culprit = rows.find((row) => row.isBottleneck);
  const summary = `The pipeline from source to consumer. Bottleneck: ${culprit ? label(culprit) : 'the consumer'}.`;
  return html`
    <svg
      class=${width <= 2 * COLUMN ? 'fit' : ''}
      role="img"
      aria-label=${summary}
      width=${width}
      height=${height}
      viewBox="0 0 ${width} ${height}"
    >
      ${rows.map((row, i) => box(points[i], describe(row)))}
      ${box(consumer, {
        name: 'Consumer',
        detail: consumerTimeNs ? `${formatTime(consumerTimeNs)} per element` : 'not timed',
        corner: '',
        tooltip: 'The loop that reads the pipeline, such as a training step',
        share: 0,
        stacked: false,
        isBottleneck: bottleneck.kind === 'consumer',
      })}
      ${rows.map((row, i) => edge(points[i], i ? points[row.parent] : consumer, row.skipped))}
    </svg>
  `;
}
