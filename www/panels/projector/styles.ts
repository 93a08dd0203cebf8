import { css } from 'lit';

export const projectorStyles = css`
  .methods {
    gap: 4px;
  }
  .step {
    min-width: 70px;
    white-space: nowrap;
  }
  .summary {
    margin: 0;
  }
  .canvas.stale {
    opacity: 0.3;
    transition: opacity 0s 0.15s;
  }
  .canvas.pointing {
    cursor: pointer;
  }
  .window > .empty,
  .axis,
  .tip {
    position: absolute;
    pointer-events: none;
  }
  .window > .empty {
    inset: 0;
  }
  .axis {
    padding: 0 4px;
    color: var(--muted);
    background: color-mix(in srgb, var(--surface) 75%, transparent);
    border-radius: 4px;
  }
  .axis.across {
    inset: auto 6px 6px auto;
  }
  .axis.up {
    inset: 6px auto auto 6px;
  }
  .tip {
    width: max-content;
    max-width: min(280px, 48%);
    padding: 6px 8px;
    overflow-wrap: anywhere;
  }
  .progress {
    position: absolute;
    inset: 8px 8px auto auto;
    padding: 6px 6px 6px 10px;
  }
  progress {
    width: 110px;
    accent-color: var(--accent);
  }
  aside {
    width: 260px;
    padding-top: 12px;
  }
  aside > * + * {
    margin-top: 8px;
  }
  aside > input {
    width: 100%;
  }
  aside .row h3 {
    margin: 0;
  }
  aside select {
    min-width: 0;
  }
  aside :is(ul, ol) {
    margin: 6px -6px 0;
    padding: 0;
    list-style: none;
  }
  li button.quiet {
    width: 100%;
    height: 26px;
    color: var(--text);
    text-align: start;
  }
  li button.quiet[aria-pressed='true'] {
    background: var(--tint);
  }
  li .grow.muted {
    min-width: fit-content;
  }
  .rest {
    padding: 4px 7px;
  }
  .ramp {
    height: 10px;
    border-radius: 3px;
  }
  .thumbnail {
    flex: none;
    width: 22px;
    height: 22px;
  }
  .point {
    display: flex;
    gap: 10px;
    align-items: start;
  }
  .point .thumbnail {
    width: 64px;
    height: 64px;
  }
  .point dl {
    flex: 1;
    grid-template-columns: fit-content(110px) minmax(0, 1fr);
    margin: 0;
  }
  @container (max-width: 620px) {
    .stage {
      min-height: 560px;
    }
    aside {
      width: auto;
      height: 40%;
    }
  }
`;
