/** The sources that are open, those that a reload left behind, and what the user is told of a new one. */
import { css, html, nothing, type TemplateResult } from 'lit';
import type { PlacedSource } from '../../protocol/sources.js';
import { icon, iconButton } from '../ui/icons.js';
import type { Opener } from './opener.js';
import type { AbsentSources } from './page-hooks.js';
import { nameAll, quoted } from './source-words.js';

export const sourceStyles = css`
  .notice.absent {
    flex-wrap: wrap;
  }
  .absent .grow {
    flex-basis: 320px;
  }
`;

/** The header's title, which opens the list. */
export function renderSourceMenu(
  title: string,
  sources: readonly PlacedSource[],
  remove: (name: string) => void,
): TemplateResult {
  const row = ({ placement: { name }, url }: PlacedSource) => {
    // The number that tells namesakes apart is never cut off.
    const [start, number] = name.split(/ (?=\(\d+\)$)/);
    return html`<div class="field" role="listitem">
      <span class="row" title=${url ?? name}><span class="clip">${start}</span> ${number}</span>
      <button class="quiet closes" aria-label="Remove ${name}" @click=${() => remove(name)}>Remove</button>
    </div>`;
  };
  const content = () =>
    html`<div role="list" aria-label="Sources">${sources.map(row)}</div>
      <hr />
      <p>Removing does not delete any file.</p>`;
  const face = html`<span class="clip">${title}</span>${icon('chevron')}`;
  return html`<tensorpane-menu quiet label="Sources: ${title}" .face=${face} .content=${content}></tensorpane-menu>`;
}

/** Explains the prefix of sources that were just added, if they needed one. */
export function noteOnNames(added: readonly PlacedSource[]): string | undefined {
  const renamed = added.filter(({ ownName, placement }) => placement.name !== ownName);
  const prefix = added.at(0)?.placement.prefix;
  const start = prefix ? `The names of the new runs start with ${quoted(prefix)}` : undefined;
  if (renamed.length === 0) return start && `${start}, since some were taken.`;
  const names = nameAll(renamed.map(({ placement }) => quoted(placement.name)));
  const kept = `Added as ${names}, beside the earlier ${nameAll(renamed.map(({ ownName }) => quoted(ownName)))}.`;
  return start ? `${kept} ${start}.` : kept;
}

export function renderAbsent(absent: AbsentSources | undefined, opener: Opener): unknown {
  if (!absent?.sources.length) return nothing;
  const offered = absent.sources.filter(({ canReopen }) => canReopen).map(({ name }) => name);
  const lost = absent.sources.filter(({ canReopen }) => !canReopen);
  const toChoose = nameAll(lost.map(({ name }) => quoted(name)));
  const words = [
    offered.length > 0 ? `${nameAll(offered.map(quoted))} ${offered.length > 1 ? 'were' : 'was'} open before.` : '',
    lost.length > 0
      ? `${toChoose} must be chosen again, since the browser cannot reopen ${lost.length > 1 ? 'them' : 'it'}.`
      : '',
  ];
  return html`<p class="notice absent row" role="status">
    <span class="grow">${words.join(' ').trim()}</span>
    ${offered.length > 0 ? html`<button @click=${absent.reopen}><span class="clip">Reopen ${nameAll(offered)}</span></button>` : nothing}
    ${lost.some(({ isFolder }) => isFolder) ? html`<button @click=${opener.pickFolder}>Choose the folder</button>` : nothing}
    ${lost.some(({ isFolder }) => !isFolder) ? html`<button @click=${opener.pickFiles}>Choose the files</button>` : nothing}
    ${iconButton('close', 'Go on without', absent.forget)}
  </p>`;
}
