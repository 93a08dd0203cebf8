import { css } from 'lit';

export const graphStyles = css`
  :host {
    --module: color-mix(in srgb, var(--accent) 12%, var(--surface));
  }
  .box:focus {
    outline: none;
  }
  .box:not(.open),
  .open > :not(.body) {
    cursor: pointer;
  }
  .box:not(.open):hover .body {
    stroke-opacity: 1;
  }
  .box:focus-visible .body {
    stroke: var(--text);
    stroke-opacity: 1;
    stroke-width: 2.5;
  }
  .arrow {
    pointer-events: none;
  }
  li button.quiet,
  li.folded {
    display: grid;
    gap: 0;
    justify-content: stretch;
    width: 100%;
    height: auto;
    padding: 3px 6px;
    color: var(--text);
    text-align: start;
    white-space: normal;
  }
  li button.quiet {
    color: var(--accent);
  }
  .path {
    font-size: 11px;
  }
`;
