import { html, nothing, type TemplateResult } from 'lit';
import { count } from '../../base/format.js';
import { renderAbout } from '../cards/shared/about.js';
import { tagNotes } from '../model/tag-notes.js';
import type { Context } from '../ui/context.js';

const MAX_ROWS = 500;

/** What users call the data of TensorBoard's plugins. */
const HOLDS = new Map([
  ['projector', 'Embedding'],
  ['mesh', 'Mesh'],
  ['graphs', 'Graph'],
  ['graph_keras_model', 'Graph'],
  ['graph_run_metadata_graph', 'Graph'],
  ['graph_run_metadata', 'Profile of a graph'],
  ['graph_tagged_run_metadata', 'Profile of a graph'],
  ['tensor', 'Tensor'],
]);

/** The tags that the logs hold and the viewer has no card for. */
export function renderNotDrawn(context: Context, undrawn: readonly number[]): TemplateResult {
  const { catalog, drawnRuns } = context;
  const rows = undrawn.slice(0, MAX_ROWS).map((index) => {
    const { tag, kind, plugin } = catalog.tags[index];
    const owners = catalog.runs.filter((run) => run.tags.includes(index));
    const notes = tagNotes(context, kind, tag, drawnRuns);
    return html`<tr>
      <td><span class="row">${tag}${renderAbout(tag, notes)}</span></td>
      <td>${HOLDS.get(plugin)}</td>
      <td>${plugin || 'unknown'}</td>
      <td>${owners.length > 3 ? count(owners.length, 'run') : owners.map(({ name }) => name).join(', ')}</td>
    </tr>`;
  });
  return html`<div class="card stack">
    <span class="muted"
      >These are in the logs, but tensorpane does not draw meshes, profiles or other plugins' data. A graph or an
      embedding is listed if a report or site was made without it.</span
    >
    <div class="scroll">
      <table aria-label="Not drawn">
        <tr>
          <th>Tag</th>
          <th>Holds</th>
          <th>Plugin</th>
          <th>Runs</th>
        </tr>
        ${rows}
      </table>
    </div>
    ${undrawn.length > MAX_ROWS ? html`<span class="muted">and ${undrawn.length - MAX_ROWS} more</span>` : nothing}
  </div>`;
}
