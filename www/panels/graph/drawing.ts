/** A picture as SVG: on the screen, and as a file. */
import { css, html, nothing, render, svg, type SVGTemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { count } from '../../base/format.js';
import type { Item } from '../../lib/graph.js';
import {
  type Arrow,
  type Box,
  HEADER_HEIGHT,
  type Picture,
  type Point,
  SMALL_SIZE,
  TITLE_SIZE,
  widthOf,
} from './boxes.js';

const MARGIN = 16;
const HEAD = 6;
/** A wider bend would cut the corner of the box that it goes around. */
const BEND = 16;

export interface Marks {
  selected?: number;
  /** If given, everything else is faint. */
  traced?: ReadonlySet<number>;
}

/** A file has these too, with the colours of the light theme. */
export const drawingStyles = css`
  text {
    font-size: ${TITLE_SIZE}px;
    fill: var(--text);
    text-anchor: middle;
    dominant-baseline: central;
  }
  text.small {
    font-size: ${SMALL_SIZE}px;
    fill: var(--muted);
  }
  .open text {
    text-anchor: start;
  }
  .closed .title,
  .open .title {
    font-weight: 600;
  }
  tspan {
    font-size: ${SMALL_SIZE}px;
    font-weight: 400;
    fill: var(--muted);
  }
  .body {
    fill: var(--surface);
    stroke: var(--muted);
    stroke-opacity: 0.6;
  }
  .closed .body {
    fill: var(--module);
    stroke: var(--accent);
  }
  .open .body {
    stroke: var(--accent);
  }
  .header {
    fill: var(--module);
  }
  .stub .body {
    stroke-dasharray: 3 2;
  }
  .end .body {
    stroke: var(--good);
    stroke-opacity: 1;
  }
  .selected .body {
    stroke: var(--accent);
    stroke-opacity: 1;
    stroke-width: 2.5;
  }
  .sign,
  .line {
    fill: none;
    stroke: var(--muted);
    stroke-width: 1.2;
  }
  .head {
    fill: var(--muted);
  }
  .plate {
    fill: var(--surface);
  }
  .faint {
    opacity: 0.25;
  }
`;

const LIGHT = {
  text: '#1b2230',
  muted: '#5a6475',
  surface: '#fff',
  module: '#e7edfa',
  accent: '#2457d6',
  good: '#14733f',
};

const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** Smooth at each bend, and straight at the ends. */
function curveThrough(points: Point[]): string {
  const bends = points.slice(1, -1).map((bend, i) => {
    const toward = ({ x, y }: Point) => {
      const share = Math.min(0.5, BEND / Math.hypot(x - bend.x, y - bend.y));
      return at({ x: bend.x + share * (x - bend.x), y: bend.y + share * (y - bend.y) });
    };
    return `L${toward(points[i])}Q${at(bend)} ${toward(points[i + 2])}`;
  });
  return `M${at(points[0])}${bends.join('')}L${at(points[points.length - 1])}`;
}

function renderArrow({ from, to, points, label }: Arrow, { traced }: Marks): SVGTemplateResult {
  const [before, end] = points.slice(-2);
  const degrees = (Math.atan2(end.y - before.y, end.x - before.x) * 180) / Math.PI;
  const width = label ? widthOf(label.text, SMALL_SIZE) : 0;
  const isFaint = traced && !(traced.has(from) && traced.has(to));
  return svg`<g class=${isFaint ? 'arrow faint' : 'arrow'}>
    <path class="line" d=${curveThrough(points)} />
    <path class="head" d="M0 0l-${HEAD} -3v6z" transform="translate(${at(end)}) rotate(${degrees.toFixed(1)})" />
    ${
      label
        ? svg`<rect class="plate" x=${label.x - width / 2} y=${label.y - 7} width=${width} height="14" rx="3" />
          <text class="small" x=${label.x} y=${label.y}>${label.text}</text>`
        : nothing
    }
  </g>`;
}

function renderFace({ role, width, height, title, subtitle }: Box): SVGTemplateResult {
  if (role === 'open') {
    const middle = HEADER_HEIGHT / 2 - 2;
    return svg`<rect class="header" x="1" y="1" width=${width - 2} height=${2 * middle - 1} rx="5" />
      <path class="sign" d="M10 ${middle}h8" />
      <text class="title" x="26" y=${middle}>${title} <tspan dx="4">${subtitle}</tspan></text>`;
  }
  const x = width / 2;
  return svg`${role === 'closed' ? svg`<path class="sign" d="M9 ${height / 2}h8m-4 -4v8" />` : nothing}
    <text class=${role === 'stub' ? 'small' : 'title'} x=${x} y=${subtitle ? 14 : height / 2}>${title}</text>
    ${subtitle ? svg`<text class="small" x=${x} y="29">${subtitle}</text>` : nothing}`;
}

export function describeItem({ label, class: kind, isScope, size }: Item): string {
  return [label, kind, isScope && count(size, 'operation')].filter(Boolean).join(', ');
}

function renderBox(box: Box, index: number, { selected, traced }: Marks): SVGTemplateResult {
  const { item, role, width, height } = box;
  const isSelected = item.id === selected && role !== 'stub';
  const classes = [role, item.isEnd && 'end', isSelected && 'selected', traced?.has(item.id) === false && 'faint'];
  const expanded = role === 'open' || role === 'closed' ? String(role === 'open') : nothing;
  return svg`<g
    class="box ${classes.filter(Boolean).join(' ')}"
    transform="translate(${at(box)})"
    data-box=${index}
    role="button"
    tabindex="0"
    aria-label=${role === 'stub' ? box.title : describeItem(item)}
    aria-expanded=${expanded}
  >
    <title>${item.name || item.label}</title>
    <rect class="body" width=${width} height=${height} rx=${item.isScope && role !== 'stub' ? 6 : Math.min(14, height / 2)} />
    ${renderFace(box)}
  </g>`;
}

/** A box keeps its element, and so the focus, when it opens or moves. */
export function renderPicture({ boxes, arrows }: Picture, marks: Marks): SVGTemplateResult {
  const keyOf = ({ role, item }: Box, index: number) => (role === 'stub' ? `stub ${index}` : item.id);
  return svg`${repeat(boxes, keyOf, (box, index) => renderBox(box, index, marks))}
    ${arrows.map((arrow) => renderArrow(arrow, marks))}`;
}

export function pictureFile(picture: Picture, marks: Marks): Blob {
  const [width, height] = [picture.width, picture.height].map((length) => Math.ceil(length) + 2 * MARGIN);
  const holder = document.createElement('div');
  render(
    html`<svg
      width=${width}
      height=${height}
      viewBox="${-MARGIN} ${-MARGIN} ${width} ${height}"
      font-family="Helvetica, Arial, sans-serif"
    >
      <rect x=${-MARGIN} y=${-MARGIN} width=${width} height=${height} fill=${LIGHT.surface} />
      ${renderPicture(picture, marks)}
    </svg>`,
    holder,
  );
  const root = holder.firstElementChild as SVGElement;
  for (const box of root.querySelectorAll('.box')) {
    for (const name of ['role', 'tabindex', 'aria-expanded', 'data-box']) box.removeAttribute(name);
  }
  // Drawing programs know no variables.
  const rules = drawingStyles.cssText.replace(/var\(--(\w+)\)/g, (_, name: keyof typeof LIGHT) => LIGHT[name]);
  // The comments are Lit's. Names have no "<" left in them here.
  const text = new XMLSerializer().serializeToString(root).replace(/<!--.*?-->/g, '');
  return new Blob([text.replace('>', () => `><style>${rules}</style>`)], { type: 'image/svg+xml' });
}
