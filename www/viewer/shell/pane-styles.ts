import { css } from 'lit';
import { SIDEBAR } from './splitter.js';

export const paneStyles = css`
  :host {
    position: relative;
    display: block;
    height: 100%;
    /* Where it is known, this also fills a row of a flex box whose height comes from elsewhere. */
    height: stretch;
    overflow: hidden;
    background: var(--bg);
    /* In a container that has no height of its own. */
    contain: size;
    contain-intrinsic-size: 960px 680px;
  }
  :host([hidden]) {
    display: none;
  }
  .frame,
  .main {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .frame {
    position: absolute;
    inset: 0;
    container: pane / inline-size;
  }
  .columns {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .side {
    display: grid;
    flex: none;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    width: var(--width, ${SIDEBAR.usual}px);
    min-width: ${SIDEBAR.least}px;
    max-width: ${SIDEBAR.mostPercent}%;
    overflow: hidden;
    background: var(--surface);
    border-inline-end: 1px solid var(--border);
  }
  .main,
  .main > :is(tensorpane-grid, tensorpane-runs-table, .panel) {
    flex: 1;
    min-height: 0;
  }
  [role='tabpanel']:focus-visible {
    outline: none;
  }
  .panel {
    padding: 12px;
    overflow: auto;
  }
  .notice {
    flex: none;
    padding-block: 2px;
    min-height: 32px;
    border-radius: 0;
  }
  .drawer {
    display: none;
  }
  .drop {
    position: absolute;
    inset: 6px;
    z-index: 3;
    display: grid;
    place-content: center;
    font-size: 18px;
    pointer-events: none;
    background: color-mix(in srgb, var(--surface) 85%, transparent);
    border: 2px dashed var(--accent);
    border-radius: 12px;
  }
  @container (max-width: 720px) {
    .columns {
      flex-direction: column;
    }
    .drawer {
      display: flex;
      flex: none;
      height: 36px;
      padding-inline: 14px;
      border-width: 0 0 1px;
      border-radius: 0;
    }
    .side {
      display: none;
      width: auto;
      max-width: none;
      height: 45%;
      border-inline-end: 0;
      border-bottom: 1px solid var(--border);
    }
    [aria-expanded='true'] + .side {
      display: grid;
    }
    [aria-expanded='true'] .chevron {
      rotate: 180deg;
    }
    tensorpane-splitter,
    .toolbar > .grow {
      display: none;
    }
    .toolbar .smoothing {
      flex: 1 1 200px;
      margin: 0;
    }
  }
`;
