/** What every card has: a title, pin and expand buttons, and settings of its own. */
import { css, type CSSResultGroup, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import type { RunRef } from '../../../protocol/queries.js';
import { type Counted, outOfOrderNote, supersededNote } from '../../charts/restart-notes.js';
import { displayNameOf, type TagNote, tagNotes } from '../../model/tag-notes.js';
import type { Card } from '../../model/cards.js';
import type { Subject } from '../../model/groups.js';
import { hasTag, specOf } from '../../model/runs.js';
import { type ChartSettings, settingsOf, toggled, withSettings } from '../../model/view.js';
import { type Context, Part } from '../../ui/context.js';
import { icon, iconButton } from '../../ui/icons.js';
import '../../ui/menu.js';
import { NameTip } from '../../ui/name-tip.js';
import { runLabel } from '../../ui/run-label.js';
import { base } from '../../ui/styles.js';
import { renderAbout } from './about.js';

type Settings<Own extends string> = ChartSettings & Partial<Record<Own, unknown>>;

/** The selected runs that have a card's tag. */
export function runsWith(
  { tags, drawnRuns }: Pick<Context, 'tags' | 'drawnRuns'>,
  { definition, path }: Card,
): Subject[] {
  const index = tags.indexOf(definition.kind, path);
  return drawnRuns.filter(({ runs: [run] }) => hasTag(run, index));
}

export function renderNote(note: string, action: unknown = nothing): TemplateResult {
  return html`<span class="note"><span class="clip" title=${note}>${note}</span>${action}</span>`;
}

/** `Own` names settings beyond those of `ChartSettings`. They come from links, so each may be of any type. */
export abstract class CardElement<Own extends string = never> extends Part {
  static override styles: CSSResultGroup = [
    base,
    NameTip.styles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        box-sizing: border-box;
        overflow: hidden;
        background: var(--surface);
        border: 1px solid var(--border);
        border-radius: var(--radius);
      }
      :host([data-dimmed]) > :not([popover]) {
        opacity: 0.35;
      }
      /* Only a wait that is long enough to notice is shown. */
      :host([data-busy]) > header::before {
        content: '';
        position: absolute;
        inset: 0 0 auto;
        height: 2px;
        background: var(--accent);
        animation: appear 0.7s 0.5s infinite alternate backwards;
      }
      @media (prefers-reduced-motion) {
        :host([data-busy]) > header::before {
          animation-iteration-count: 1;
        }
      }
      header {
        container-type: inline-size;
        position: relative;
        display: flex;
        flex: none;
        align-items: center;
        height: 36px;
        padding: 2px 4px 0 12px;
      }
      h3 {
        display: flex;
        flex: 1;
        min-width: 0;
      }
      .stem {
        flex-shrink: 1000;
        font-weight: 400;
        direction: rtl;
      }
      .tag {
        flex-shrink: 1000;
        margin-inline-start: 8px;
        font-weight: 400;
      }
      @container (max-width: 480px) {
        h3.deep {
          flex-direction: column;
          align-items: start;
          line-height: 1.2;
        }
        .deep > * {
          max-width: 100%;
        }
        .deep :is(.stem, .tag) {
          margin: 0;
          font-size: 11px;
        }
      }
      header .quiet {
        height: 26px;
        padding: 0 4px;
      }
      header .offer {
        flex: none;
        max-width: 38%;
        height: 22px;
        margin-inline: 4px;
        padding: 0 7px;
        gap: 2px;
        font-size: 12px;
      }
      header .offer[aria-pressed='false'] {
        color: var(--muted);
        background: none;
        border-color: var(--border);
      }
      .offer .icon {
        width: 12px;
      }
      .under {
        flex: none;
        margin-top: -2px;
        padding: 0 12px 2px;
        font-size: 12px;
        color: var(--muted);
      }
      .facet {
        font-weight: 600;
        color: var(--text);
      }
      .warnings {
        flex: none;
        max-height: 40%;
        padding: 0 12px 4px;
        overflow: auto;
        font-size: 12px;
        color: var(--warn);
        overflow-wrap: anywhere;
      }
      .body {
        flex: 1;
        min-height: 0;
        padding: 0 12px 10px;
        overflow: auto;
      }
      footer {
        display: flex;
        flex: none;
        flex-wrap: wrap;
        gap: 0 12px;
        max-height: 40%;
        padding: 0 12px 5px;
        overflow: hidden;
        font-size: 11px;
        color: var(--muted);
      }
      .note {
        display: flex;
        align-items: center;
        gap: 6px;
        min-width: 0;
      }
      .note button {
        flex: none;
        height: 20px;
        margin-block: 2px;
        padding: 0 7px;
        font-size: 11px;
      }
      .stepper {
        flex: none;
        padding: 0 12px 8px;
        font-variant-numeric: tabular-nums;
      }
      .step {
        flex: none;
        white-space: nowrap;
      }
      .stepper input {
        flex: 1;
        min-width: 0;
        max-width: 420px;
      }
    `,
  ];

  @property({ attribute: false }) card!: Card;
  /** The card's run, if its definition keeps runs apart. */
  @property({ attribute: false }) subject: Subject | undefined;
  /** The part of the path that the tab already says. */
  @property({ attribute: false }) omit = '';
  /** Outside a grid, there is nothing to pin to or to expand into. */
  @property({ type: Boolean }) bare = false;

  private readonly names = new NameTip(this);

  protected abstract renderBody(): unknown;
  protected renderOffers(): unknown {
    return nothing;
  }
  protected renderMenu?(): unknown;

  /** Where the backend has this card's tag, for a subject of one run. */
  protected specOf(subject = this.subject): RunRef {
    const { definition, path } = this.card;
    return subject ? specOf(subject.runs[0], this.context.tags.indexOf(definition.kind, path)) : '';
  }

  protected get everyPoint(): boolean {
    return this.settings.everyPoint === true;
  }

  protected toggleEveryPoint(): void {
    this.set({ everyPoint: !this.everyPoint || undefined });
  }

  protected renderShowAll(): TemplateResult {
    return html`<button class="offer" @click=${this.toggleEveryPoint}>
      ${this.everyPoint ? 'Hide them' : 'Show all'}
    </button>`;
  }

  /** For the cards that cannot show superseded points apart from the others. */
  protected renderRestartNotes(lines: readonly Counted[]): unknown {
    const superseded = supersededNote(lines, this.everyPoint);
    const outOfOrder = outOfOrderNote(lines);
    if (!superseded && !outOfOrder) return nothing;
    return html`<footer>
      ${superseded ? renderNote(superseded, this.renderShowAll()) : nothing}${outOfOrder ? renderNote(outOfOrder) : nothing}
    </footer>`;
  }

  protected get settings(): Settings<Own> {
    return settingsOf(this.context.view, this.card.id) as Settings<Own>;
  }

  protected set(changes: Omit<ChartSettings, 'id'> | Partial<Record<Own, unknown>>): void {
    this.context.change(withSettings(this.context.view, this.card.id, changes));
  }

  protected override onHighlight(): void {
    const { link } = this.context;
    if (this.subject) this.toggleAttribute('data-dimmed', link.runs.size > 0 && !link.includes(this.subject.runs));
  }

  private get tagNotes(): TagNote[] {
    const { definition, tags } = this.card;
    const names = [...tags.map(({ tag }) => tag), ...(this.settings.overlay ?? [])];
    const subjects = this.subject ? [this.subject] : this.context.drawnRuns;
    return [...new Set(names)].flatMap((tag) => tagNotes(this.context, definition.kind, tag, subjects));
  }

  private renderWarnings(): unknown {
    const { warnings } = this.card;
    if (!warnings) return nothing;
    return html`<div class="warnings" role="note" tabindex="0">
      ${warnings.map((text) => html`<div>${text}</div>`)}
    </div>`;
  }

  private renderTitle(hasOffers: boolean, displayName: string | undefined): TemplateResult {
    const { path } = this.card;
    if (displayName !== undefined) {
      return html`<h3 title="${displayName} (${path})" class="deep">
        <span class="clip">${displayName}</span> <span class="tag clip muted">${path}</span>
      </h3>`;
    }
    const title = (path.startsWith(this.omit) && path.slice(this.omit.length)) || path;
    const cut = title.replace(/\/+$/, '').lastIndexOf('/') + 1;
    const isDeep = cut > 0 && title.length > (hasOffers ? 22 : 30);
    const stem = html`<span class="stem clip muted"><bdi dir="ltr">${title.slice(0, cut)}</bdi></span>`;
    return html`<h3 title=${path} class=${isDeep ? 'deep' : ''}>
      ${cut > 0 ? stem : nothing}<span class="clip">${title.slice(cut)}</span>
    </h3>`;
  }

  private renderButtons(): TemplateResult[] {
    const { view, change } = this.context;
    const { id, path } = this.card;
    const { expanded = false } = this.settings;
    const pin = () => change({ pins: toggled(view.pins, id) });
    const expand = () => this.set({ expanded: !expanded || undefined });
    return [
      iconButton('pin', `Pin ${path}`, pin, view.pins.includes(id)),
      iconButton(expanded ? 'shrink' : 'expand', `Expand ${path}`, expand, expanded),
    ];
  }

  protected override render(): TemplateResult {
    const { path } = this.card;
    const { facet } = this.context;
    const offers = this.renderOffers();
    const notes = this.tagNotes;
    const menu = () =>
      html`<p>${path}</p>
        <hr />
        ${this.renderMenu?.()}`;
    return html`<header>
        ${this.renderTitle(offers !== nothing, displayNameOf(path, notes))} ${offers} ${renderAbout(path, notes)}
        ${this.bare || this.card.isOfSearch ? nothing : this.renderButtons()}
        ${this.renderMenu ? html`<tensorpane-menu quiet label="Options for ${path}" .face=${icon('more')} .content=${menu}></tensorpane-menu>` : nothing}
      </header>
      ${this.subject ? html`<div class="under">${runLabel(this.subject)}</div>` : nothing}
      ${facet ? html`<div class="under facet clip" title=${facet.name}>${facet.name}</div>` : nothing}
      ${this.renderWarnings()} ${this.renderBody()} ${this.names.render()}`;
  }
}
