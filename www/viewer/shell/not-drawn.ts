import { html, nothing, type TemplateResult } from 'lit';
import { count } from '../../base/format.js';
import { hasTag } from '../model/runs.js';
import type { Context } from '../ui/context.js';

const MAX_ROWS = 500;

/** The tags that the logs hold and the viewer has no card for. */
export function renderNotDrawn({ catalog, tags, runs }: Context): TemplateResult {
  const { undrawn } = tags;
  const rows = undrawn.slice(0, MAX_ROWS).map((index) => {
    const { tag, plugin } = catalog.tags[index];
    const owners = runs.filter((run) => hasTag(run, index));
    return html`<tr>
      <td>${tag}</td>
      <td>${plugin || 'unknown'}</td>
      <td>${owners.length > 3 ? count(owners.length, 'run') : owners.map(({ id }) => id).join(', ')}</td>
    </tr>`;
  });
  return html`<div class="card stack">
    <span class="muted"
      >These are in the logs, but tensorpane does not draw graphs, embeddings, profiles or other plugins' data.</span
    >
    <div class="scroll">
      <table aria-label="Not drawn">
        <tr>
          <th>Tag</th>
          <th>Plugin</th>
          <th>Runs</th>
        </tr>
        ${rows}
      </table>
    </div>
    ${undrawn.length > MAX_ROWS ? html`<span class="muted">and ${undrawn.length - MAX_ROWS} more</span>` : nothing}
  </div>`;
}
