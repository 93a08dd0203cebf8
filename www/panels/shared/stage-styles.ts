/** A panel that is one large picture, with controls above it and details beside it. */
import { css } from 'lit';

export const stageStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    gap: 8px;
    height: 100%;
    min-height: 340px;
    container-type: inline-size;
  }
  .controls {
    gap: 6px 10px;
  }
  .controls select {
    max-width: min(100%, 360px);
  }
  .notice {
    flex: none;
  }
  .stage {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
    overflow: hidden;
    background: var(--surface);
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  .window {
    position: relative;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }
  .canvas {
    position: absolute;
    width: 100%;
    height: 100%;
    cursor: grab;
    touch-action: none;
    -webkit-user-select: none;
    user-select: none;
  }
  .canvas:focus:not(:focus-visible) {
    outline: none;
  }
  .zoom {
    position: absolute;
    inset: auto auto 8px 8px;
    gap: 4px;
  }
  aside {
    flex: none;
    width: 290px;
    padding: 6px 12px 12px;
    overflow: auto;
    overflow-wrap: anywhere;
    border-inline-start: 1px solid var(--border);
  }
  aside h3 {
    margin: 12px 0 2px;
  }
  ul {
    margin: 0 -6px;
    padding: 0;
    list-style: none;
  }
  dl {
    display: grid;
    grid-template-columns: fit-content(50%) minmax(0, 1fr);
    gap: 2px 10px;
    margin: 6px 0 0;
  }
  dt {
    color: var(--muted);
  }
  dd {
    margin: 0;
  }
  @container (max-width: 620px) {
    .stage {
      flex-direction: column;
    }
    aside {
      width: auto;
      max-height: 40%;
      border-inline-start: 0;
      border-top: 1px solid var(--border);
    }
  }
`;
