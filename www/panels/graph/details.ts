/** What stands beside the graph: the results of a search, or all about one item. */
import { html, nothing, type TemplateResult } from 'lit';
import { count } from '../../base/format.js';
import type { Details, Item, Neighbour } from '../../lib/graph.js';

type Go = (item: Item) => void;

function renderLink(item: Item, about: string, go: Go): TemplateResult {
  return html`<li>
    <button class="quiet" @click=${() => go(item)}>
      <span>${item.label} <span class="muted">${about}</span></span>
      ${item.name === item.label ? nothing : html`<span class="path muted">${item.name}</span>`}
    </button>
  </li>`;
}

export function renderResults([first, total]: [Item[], number], go: Go): TemplateResult {
  const found =
    total > first.length
      ? `The first ${first.length} of ${count(total, 'match', 'matches')}`
      : count(total, 'match', 'matches');
  return html`<h3 role="status">${found}</h3>
    <ul aria-label="Matches">
      ${first.map((item) => renderLink(item, item.class, go))}
    </ul>`;
}

function renderNeighbours(title: string, neighbours: Neighbour[], go: Go): TemplateResult | typeof nothing {
  if (neighbours.length === 0) return nothing;
  const rows = neighbours.map(({ item, name, about, shape = '' }) =>
    item
      ? renderLink(item, shape, go)
      : html`<li class="folded">
          <span>${about} <span class="muted">${shape}</span></span
          ><span class="path muted">${name}</span>
        </li>`,
  );
  return html`<h3>${title}</h3>
    <ul aria-label=${title}>
      ${rows}
    </ul>`;
}

function renderFacts(label: string, facts: [string, string][]): TemplateResult {
  return html`<dl aria-label=${label}>
    ${facts.map(
      ([name, value]) =>
        html`<dt>${name}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`;
}

export function renderDetails(details: Details, go: Go): TemplateResult {
  const { item, op, device, shapes, attributes, inputs, users, unlisted } = details;
  const facts = Object.entries({
    Name: item.name,
    Operation: item.isScope ? '' : op,
    Class: item.isScope ? item.class : '',
    Holds: item.isScope ? count(item.size, 'operation') : '',
    Output: shapes.join(', '),
    Device: device,
  });
  return html`${renderFacts(
    'Facts',
    facts.filter(([, value]) => value),
  )}
  ${renderNeighbours('Inputs', inputs, go)} ${renderNeighbours('Used by', users, go)}
  ${unlisted > 0 ? html`<p class="muted">${unlisted} more are not listed.</p>` : nothing}
  ${
    attributes.length > 0
      ? html`<h3>Attributes</h3>
          ${renderFacts('Attributes', attributes)}`
      : nothing
  }`;
}
