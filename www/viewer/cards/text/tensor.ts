/** One step's text, which is a string or a tensor of them, formatted or exactly as it was logged. */
import { css, html, type TemplateResult } from 'lit';
import type { NestedText } from '../../../protocol/data.js';

/** The cells of a larger table are plain text. */
const MAX_FORMATTED_CELLS = 400;
/** A larger table is listed, as is a tensor of more than two dimensions. */
const MAX_CELLS = 20_000;

export const rawStyles = css`
  .prose pre.raw {
    padding: 0;
    white-space: break-spaces;
    background: none;
  }
  /* The tint follows the characters, so that spaces at the ends of lines can be seen. */
  .raw span {
    background: var(--hover);
  }
  /* Gives a last empty line its height. */
  .raw::after {
    content: '\\200b';
  }
`;

function raw(text: string): TemplateResult {
  return html`<pre class="raw"><span>${text}</span></pre>`;
}

/** Every string, after its index. */
function listed(text: NestedText, index: number[] = []): string[] {
  if (typeof text === 'string') return [`[${index.join(', ')}]\t${text}`];
  return text.flatMap((item, i) => listed(item, [...index, i]));
}

const isRow = (row: NestedText[]): row is string[] => row.every((cell) => typeof cell === 'string');

export function renderText(text: NestedText, format: (text: string) => unknown): unknown {
  if (typeof text === 'string') return format(text);
  // PyTorch wraps every string in a list.
  if (text.length === 1 && typeof text[0] === 'string') return format(text[0]);
  const rows = text.map((row) => (typeof row === 'string' ? [row] : row));
  const size = rows.length * (rows[0]?.length ?? 0);
  if (!rows.every(isRow) || size > MAX_CELLS) return raw(listed(text).join('\n'));
  const cells = (row: string[]) =>
    row.map((cell) => html`<td>${size > MAX_FORMATTED_CELLS ? cell : format(cell)}</td>`);
  return html`<table>
    ${rows.map(
      (row) =>
        html`<tr>
          ${cells(row)}
        </tr>`,
    )}
  </table>`;
}

export const renderRaw = (text: NestedText): unknown => renderText(text, raw);
