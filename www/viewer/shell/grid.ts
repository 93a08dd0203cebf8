/** A tab's cards. Only those on or near the screen exist. */
import { css, html, type PropertyValues, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { html as staticHtml, unsafeStatic } from 'lit/static-html.js';
import { type Facet, facetsOf } from '../model/facets.js';
import { memo } from '../model/memo.js';
import { noDataYet } from '../model/runs.js';
import type { Tab } from '../model/tabs.js';
import { type Context, Part } from '../ui/context.js';
import { define } from '../ui/define.js';
import { base } from '../ui/styles.js';
import { Viewport } from '../ui/viewport.js';
import { cellsOf, expandedIds, facetedCells, place, type Placed } from './grid-layout.js';

/** Cards this near the screen are ready when they scroll in, and let the keyboard's focus move on. */
const MARGIN = 80;

function facetContexts(context: Context, facets: readonly Facet[]): Context[] {
  const all: Context[] = [];
  for (const { name, drawn, drawnRuns } of facets) all.push({ ...context, drawn, drawnRuns, facet: { name, all } });
  return all;
}

@define('tensorpane-grid')
export class Grid extends Part {
  static override styles = [
    base,
    css`
      :host {
        display: block;
        overflow: hidden auto;
        scrollbar-gutter: stable;
        scrollbar-width: thin;
      }
      .sheet {
        position: relative;
      }
      .sheet > * {
        position: absolute;
      }
    `,
  ];

  @property({ attribute: false }) tab!: Tab;
  private readonly viewport = new Viewport(this, () => this);
  private readonly cells = memo(cellsOf);
  private readonly facets = memo(facetsOf);
  private readonly faceted = memo(facetedCells);
  private readonly contexts = memo(facetContexts);
  private readonly layout = memo(place);
  private placed: Placed[] = [];

  protected override render(): TemplateResult {
    const { context, tab, viewport } = this;
    const facets = this.facets(context.drawn, context.drawnRuns, context.hparams, context.view.facetBy);
    const cells = this.faceted(this.cells(tab.cards ?? [], context.tags, context.drawnRuns), context.tags, facets);
    if (cells.length === 0) return html`<p class="empty">${this.whyEmpty()}</p>`;
    const { placed, height } = this.layout(
      cells,
      context.view.charts,
      context.view.size,
      viewport.width,
      viewport.height,
    );
    this.placed = placed;
    const from = viewport.top - MARGIN;
    const to = viewport.top + viewport.height + MARGIN;
    const visible = viewport.width > 0 ? placed.filter(({ top, height }) => top < to && top + height > from) : [];
    return html`<div class="sheet" .style=${`height:${height}px`}>
      ${repeat(
        visible,
        ({ key }) => key,
        (cell) =>
          this.renderCell(cell, cell.facet === undefined ? context : this.contexts(context, facets)[cell.facet]),
      )}
    </div>`;
  }

  private whyEmpty(): string {
    if (!this.tab.cards?.length) return 'No tag matches the search.';
    const selected = this.context.drawnRuns.map(({ runs }) => runs[0]);
    if (selected.length === 0) return 'No run is selected.';
    return noDataYet(selected) ?? 'None of the selected runs has these tags.';
  }

  private renderCell({ card, subject, left, top, width, height, columns }: Placed, context: Context): TemplateResult {
    const whose = subject?.fullName ?? context.facet?.name;
    const element = unsafeStatic(card.definition.element);
    const style = `left:${left}px;top:${top}px;width:${width}px;height:${height}px;--columns:${columns}`;
    return staticHtml`<${element} role="group" aria-label=${whose === undefined ? card.path : `${card.path}, ${whose}`} .style=${style}
      .context=${context} .card=${card} .subject=${subject} .omit=${this.tab.prefix ?? ''}></${element}>`;
  }

  /** A card that was just expanded or shrunk has moved, and the screen goes with it. */
  protected override updated(changed: PropertyValues<this>): void {
    const earlier = changed.get('context');
    if (!earlier) return;
    const before = expandedIds(earlier.view.charts);
    const now = expandedIds(this.context.view.charts);
    const id = now.find((id) => !before.includes(id)) ?? before.find((id) => !now.includes(id));
    const cell = id === undefined ? undefined : this.placed.find(({ card }) => card.id === id);
    if (cell)
      this.scrollTop = Math.min(cell.top, Math.max(this.scrollTop, cell.top + cell.height - this.viewport.height));
  }
}
