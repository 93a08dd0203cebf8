import { css } from 'lit';

/** For an element that is one modal dialog. Its height and padding are its own. */
export const dialogStyles = css`
  :host {
    display: contents;
  }
  dialog {
    width: 520px;
    max-width: calc(100vw - 24px);
    margin-top: min(10dvh, 12vw);
    color: inherit;
    background: var(--surface);
    border: 1px solid var(--border);
    border-radius: var(--radius);
    box-shadow: 0 12px 40px #0004;
  }
  dialog::backdrop {
    background: #0006;
  }
`;
