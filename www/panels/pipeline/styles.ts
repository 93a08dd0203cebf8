import { css } from 'lit';

export const pipelineStyles = css`
  :host {
    display: block;
    max-width: 1200px;
    margin-inline: auto;
    container-type: inline-size;
  }
  p,
  ul {
    margin: 0;
  }
  h2,
  li {
    overflow-wrap: anywhere;
  }
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding-inline-start: 18px;
  }
  li::marker {
    color: var(--muted);
  }
  li pre {
    margin-block: 6px 4px;
  }
  input[type='number'] {
    width: 72px;
  }
  .card.stack {
    gap: 10px;
  }
  .card header {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 10px;
    align-items: baseline;
  }
  label select {
    min-width: 0;
  }
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
  @container (width >= 900px) {
    .columns {
      grid-template-columns: 410px minmax(0, 1fr);
    }
    .columns > .stack:last-child {
      grid-template-rows: auto 1fr;
    }
  }

  .graph {
    max-height: 760px;
  }
  .nodes,
  .choices {
    max-height: 440px;
  }
  svg {
    display: block;
    margin: auto;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    fill: var(--text);
  }
  svg.fit {
    max-width: 100%;
    height: auto;
  }
  .edge {
    fill: none;
    stroke: var(--muted);
    stroke-linejoin: round;
  }
  .edge.broken {
    stroke-dasharray: 2 3;
  }
  .arrow {
    fill: var(--muted);
  }
  .sheet {
    fill: var(--surface);
    stroke: color-mix(in srgb, var(--muted) 45%, var(--surface));
  }
  .shade {
    fill: var(--accent);
  }
  .bottleneck .shade {
    stroke: var(--warn);
    stroke-width: 2;
  }
  .name {
    font-weight: 600;
  }
  .detail,
  .share {
    font-size: 11px;
    fill: color-mix(in srgb, var(--text) 80%, transparent);
  }
  .share {
    text-anchor: end;
  }
  .tag {
    fill: var(--warn);
  }
  .tag-text {
    font-size: 10px;
    font-weight: 600;
    fill: var(--surface);
    text-anchor: middle;
  }

  .estimate strong {
    font-size: 22px;
    font-weight: 600;
    font-variant-numeric: tabular-nums;
  }
  .faster {
    color: var(--good);
  }
  .slower {
    color: var(--bad);
  }
  .sliders {
    display: grid;
    grid-template-columns: fit-content(45%) minmax(60px, 1fr) 76px;
    gap: 6px 12px;
    align-items: center;
  }
  .sliders label {
    overflow-wrap: anywhere;
  }
  .sliders input {
    width: 100%;
    margin: 0;
  }
  .sliders span {
    font-variant-numeric: tabular-nums;
  }

  table {
    width: 100%;
  }
  th[scope='row'] {
    font-weight: 400;
    color: var(--text);
  }
  tr > :first-child {
    padding-inline-start: 0;
  }
  tr > :last-child {
    padding-inline-end: 0;
  }
  table > :last-child tr:last-child > * {
    border-bottom: 0;
  }
  .tunings thead th {
    white-space: normal;
    vertical-align: bottom;
  }
  .tunings th[scope='row'] {
    min-width: 150px;
    white-space: normal;
  }
  tfoot tr:last-child > * {
    font-weight: 600;
  }
  .flag {
    margin-inline-start: 4px;
    font-size: 11px;
    font-weight: 600;
    color: var(--warn);
  }
  .bar {
    display: inline-flex;
    width: 56px;
    height: 6px;
    margin-inline-start: 8px;
    overflow: hidden;
    vertical-align: 1px;
    background: var(--hover);
    border-radius: 3px;
  }
  .bar span {
    background: var(--accent);
  }
`;
