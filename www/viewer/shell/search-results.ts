/** The ways to show what a search found: apart, on one chart, or as a heat map. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { count } from '../../base/format.js';
import { scalar } from '../cards/scalar/definition.js';
import type { Card, CardTag } from '../model/cards.js';
import { memo } from '../model/memo.js';
import type { Tab } from '../model/tabs.js';
import type { View } from '../model/view.js';
import type { Context } from '../ui/context.js';
import { choicesOf } from '../ui/controls.js';

const WAYS: Record<View['searchAs'], string> = { apart: 'Separate charts', together: 'One chart', heat: 'Heat map' };
const MOST_TOGETHER = 200;

export const searchStyles = css`
  .found {
    flex: none;
    gap: 6px;
    padding: 0 12px 10px;
  }
`;

function scalarsIn({ cards = [] }: Pick<Tab, 'cards'>): CardTag[] {
  const tags = cards.filter(({ definition }) => definition === scalar).flatMap((card) => card.tags);
  return [...new Set(tags.map(({ tag }) => tag))].map((tag) => ({ tag, label: tag }));
}

export class SearchResults {
  private readonly scalars = memo((cards: Tab['cards']) => scalarsIn({ cards }));
  private readonly together = memo((tags: CardTag[], path: string): Card[] => {
    const warnings = tags.length > MOST_TOGETHER ? [`Only the first ${MOST_TOGETHER} tags are drawn.`] : undefined;
    return [
      {
        id: 'search:together',
        definition: scalar,
        path,
        tags: tags.slice(0, MOST_TOGETHER),
        warnings,
        isOfSearch: true,
      },
    ];
  });

  render(context: Context, tab: Tab): TemplateResult {
    const { view, change } = context;
    const tags = this.scalars(tab.cards);
    const way = tags.length > 1 ? view.searchAs : 'apart';
    const button = ([searchAs, name]: [View['searchAs'], string]) =>
      html`<button aria-pressed=${searchAs === way} @click=${() => change({ searchAs })}>${name}</button>`;
    const ways = html`<div class="found controls">
      <span class="muted">${count(tags.length, 'scalar')} as</span>${choicesOf(WAYS).map(button)}
    </div>`;
    const shown = way === 'together' ? { ...tab, cards: this.together(tags, view.search) } : tab;
    return html`${tags.length > 1 ? ways : nothing}
    ${
      way === 'heat'
        ? html`<tensorpane-heat-maps .context=${context} .tags=${tags}></tensorpane-heat-maps>`
        : html`<tensorpane-grid .context=${context} .tab=${shown}></tensorpane-grid>`
    }`;
  }
}
