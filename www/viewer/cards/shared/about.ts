/** A card's info button, with what the writers say about its tags. */
import { html, nothing, type TemplateResult } from 'lit';
import { count } from '../../../base/format.js';
import type { TagNote } from '../../model/tag-notes.js';
import { icon } from '../../ui/icons.js';
import '../../ui/menu.js';
import './prose.js';

const MAX_NOTES = 20;
const MAX_NAMED_RUNS = 3;

function renderNote({ tag, displayName, description, only }: TagNote): TemplateResult {
  const runs = only && only.length > MAX_NAMED_RUNS ? count(only.length, 'run') : only?.join(', ');
  return html`<p>
      ${displayName ? html`<strong>${displayName}</strong><br />` : nothing}${tag}${runs ? `, in ${runs}` : ''}
    </p>
    ${description ? html`<tensorpane-prose .style=${'padding:0 8px'} .text=${description}></tensorpane-prose>` : nothing}`;
}

export function renderAbout(path: string, notes: TagNote[]): unknown {
  if (notes.length === 0) return nothing;
  const content = () =>
    html`${notes.slice(0, MAX_NOTES).map((note, i) => html`${i > 0 ? html`<hr />` : nothing}${renderNote(note)}`)}
    ${notes.length > MAX_NOTES ? html`<p>and ${notes.length - MAX_NOTES} more</p>` : nothing}`;
  return html`<tensorpane-menu
    quiet
    label="About ${path}"
    .face=${icon('info')}
    .content=${content}
  ></tensorpane-menu>`;
}
