import { css } from 'lit';

/**
 * The palette, set on the outermost element and inherited by everything inside. A host page overrides the
 * `--tensorpane-*` properties; the short names are private.
 */
export const theme = css`
  :host {
    color-scheme: light dark;
    --bg: var(--tensorpane-background, light-dark(#f6f7f9, #111418));
    --surface: var(--tensorpane-surface, light-dark(#ffffff, #1a1e24));
    --text: var(--tensorpane-text, light-dark(#1b2230, #e4e8ee));
    --muted: var(--tensorpane-muted, light-dark(#5a6475, #9aa5b5));
    --border: var(--tensorpane-border, light-dark(#dfe3e9, #2e353f));
    --accent: var(--tensorpane-accent, light-dark(#2457d6, #82aaff));
    --tint: color-mix(in srgb, var(--accent) 11%, transparent);
    --hover: color-mix(in srgb, var(--text) 6%, transparent);
    --good: light-dark(#14733f, #62cf93);
    --warn: light-dark(#9a4d00, #f2b25c);
    --bad: light-dark(#bd2525, #ff8b85);
    --radius: var(--tensorpane-radius, 8px);
    --mono: ui-monospace, 'SF Mono', Menlo, Consolas, monospace;
    font: 13px/1.4 var(--tensorpane-font, Inter, system-ui, -apple-system, 'Segoe UI', sans-serif);
    color: var(--text);
    text-align: start;
  }
  :host([theme='light']) {
    color-scheme: light;
  }
  :host([theme='dark']) {
    color-scheme: dark;
  }
`;

/** Controls, cards and tables, for every element of the viewer. */
export const base = css`
  * {
    box-sizing: border-box;
    scrollbar-width: thin;
  }
  [hidden] {
    display: none !important;
  }
  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }
  h2,
  h3 {
    margin: 0;
    font-size: 13px;
    font-weight: 600;
  }
  h2 {
    font-size: 15px;
  }
  a {
    color: var(--accent);
  }
  code,
  pre {
    font: 12px/1.5 var(--mono);
  }
  pre {
    margin: 0;
    padding: 8px 10px;
    overflow: auto;
    background: var(--hover);
    border-radius: 6px;
  }
  button,
  select,
  input {
    font: inherit;
    color: inherit;
    accent-color: var(--accent);
  }
  button,
  select,
  input:is([type='text'], [type='search'], [type='number']) {
    height: 28px;
    max-width: 100%;
    padding: 0 9px;
    background: var(--surface);
    border: 1px solid var(--border);
    border-radius: 6px;
  }
  select {
    --arrow:
      transparent calc(50% - 0.8px), currentColor calc(50% - 0.6px) calc(50% + 0.6px), transparent calc(50% + 0.8px);
    padding: 0 22px 0 9px;
    text-overflow: ellipsis;
    appearance: none;
    background:
      linear-gradient(45deg, var(--arrow)) right 13px center / 4px 4px no-repeat,
      linear-gradient(-45deg, var(--arrow)) right 9px center / 4px 4px no-repeat,
      var(--surface);
  }
  input[type='number'] {
    width: 68px;
    padding-right: 2px;
  }
  input:is([type='checkbox'], [type='radio']) {
    flex: none;
    margin: 0;
  }
  input::placeholder {
    color: var(--muted);
  }
  button {
    display: inline-flex;
    gap: 6px;
    align-items: center;
    white-space: nowrap;
    cursor: pointer;
  }
  button:hover {
    background: var(--hover);
  }
  button:disabled {
    opacity: 0.5;
    cursor: default;
  }
  button.quiet {
    padding: 0 6px;
    color: var(--muted);
    background: none;
    border-color: transparent;
  }
  button.quiet:hover {
    color: var(--text);
    background: var(--hover);
  }
  button[aria-pressed='true'],
  button.offer {
    color: var(--accent);
    background: var(--tint);
    border-color: transparent;
  }
  button.primary {
    color: var(--surface);
    background: var(--accent);
    border-color: transparent;
  }
  label {
    display: inline-flex;
    gap: 6px;
    align-items: center;
    max-width: 100%;
  }
  .icon {
    flex: none;
    width: 16px;
    height: 16px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.4;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .icon.more {
    stroke-width: 2.2;
  }
  .icon.chevron {
    margin-inline: -3px;
  }
  .swatch {
    display: inline-block;
    flex: none;
    width: 9px;
    height: 9px;
    background: var(--color);
    border-radius: 50%;
  }
  .row {
    display: flex;
    gap: 6px;
    align-items: center;
    min-width: 0;
  }
  .grow {
    flex: 1;
    min-width: 0;
  }
  .empty {
    margin: 0;
    padding: 48px 16px;
    color: var(--muted);
    text-align: center;
  }
  input.unset {
    accent-color: var(--muted);
  }
  input[aria-invalid='true'] {
    border-color: var(--bad);
    outline-color: var(--bad);
  }
  .controls {
    display: flex;
    flex-wrap: wrap;
    gap: 8px 16px;
    align-items: center;
  }
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    align-content: start;
  }
  .card {
    min-width: 0;
    padding: 12px;
    background: var(--surface);
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  .muted {
    color: var(--muted);
  }
  .clip {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .notice {
    margin: 0;
    padding: 7px 10px;
    overflow-wrap: anywhere;
    background: var(--tint);
    border-radius: 6px;
  }
  .notice.error {
    background: color-mix(in srgb, var(--bad) 12%, transparent);
  }
  .scroll {
    overflow: auto;
  }
  table {
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 4px 10px;
    text-align: start;
    border-bottom: 1px solid var(--border);
  }
  th {
    font-weight: 500;
    color: var(--muted);
    white-space: nowrap;
  }
  th button {
    height: auto;
    padding: 0;
    background: none;
    border: 0;
  }
  th[aria-sort] {
    color: var(--text);
  }
  th[aria-sort='ascending'] button::after {
    content: '↑' / '';
  }
  th[aria-sort='descending'] button::after {
    content: '↓' / '';
  }
  .number {
    text-align: end;
    white-space: nowrap;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
  @container pane (max-width: 720px) {
    .wide-only {
      display: none;
    }
  }
`;
