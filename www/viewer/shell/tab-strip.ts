/** The tabs, and the search that spans them. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { isTagTab, PINNED_TAB, SEARCH_TAB, type Tab, type Tabs } from '../model/tabs.js';
import { Part, valueOf } from '../ui/context.js';
import { define } from '../ui/define.js';
import { icon } from '../ui/icons.js';
import '../ui/menu.js';
import { picker } from '../ui/picker.js';
import { base } from '../ui/styles.js';

/** Of thousands of tag groups, the strip holds those near the open one. The list beside it has all. */
const MAX_TABS = 60;
const MANY_TABS = 8;

@define('tensorpane-tabs')
export class TabStrip extends Part {
  static override styles = [
    base,
    css`
      :host {
        display: flex;
        flex-wrap: wrap;
        gap: 0 6px;
        align-items: center;
        padding-inline: 6px 12px;
        background: var(--surface);
        border-bottom: 1px solid var(--border);
      }
      [role='tablist'] {
        display: flex;
        flex: 1 1 280px;
        min-width: 0;
      }
      .groups {
        position: relative;
        display: flex;
        min-width: 60px;
        overflow-x: auto;
        scrollbar-width: none;
      }
      [role='tab'] {
        flex: none;
        max-width: 240px;
        height: 40px;
        padding: 0 10px;
        color: var(--muted);
        background: none;
        border: 0;
        border-radius: 0;
      }
      [role='tab']:hover {
        color: var(--text);
      }
      [aria-selected='true'] {
        color: var(--text);
        box-shadow: inset 0 -2px var(--accent);
      }
      .divider {
        flex: none;
        margin: 12px 4px;
        border-inline-start: 1px solid var(--border);
      }
      input {
        width: 200px;
      }
      @container (max-width: 720px) {
        [role='tablist'] {
          overflow-x: auto;
          scrollbar-width: none;
        }
        .groups {
          flex: none;
          overflow: visible;
        }
        input {
          flex: 1 1 100%;
          margin-block: 0 8px;
          margin-inline-start: 6px;
          order: 1;
        }
      }
    `,
  ];

  @property({ attribute: false }) tabs!: Tabs;
  private revealed: string | undefined;
  private refocus = false;

  private open({ id }: Tab): void {
    // The view may leave the open tab unnamed. Naming it would give Back a step that changes nothing.
    if (id !== this.tabs.open?.id || this.tabs.isTentative) this.context.change({ tab: id, search: '' });
  }

  private onKey(event: KeyboardEvent): void {
    const { all, open } = this.tabs;
    const at = all.indexOf(open as Tab);
    const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % all.length, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    const tab = all.at(next) as Tab;
    this.refocus = tab !== open;
    this.open(tab);
  }

  protected override updated(): void {
    if (this.revealed === this.tabs.open?.id) return;
    this.revealed = this.tabs.open?.id;
    const tab = this.renderRoot.querySelector<HTMLElement>('[aria-selected=true]');
    if (this.refocus) tab?.focus();
    this.refocus = false;
    if (!tab) return;
    // Not scrollIntoView, which would scroll the host page too.
    for (const strip of [tab.parentElement, tab.closest('[role=tablist]')] as Element[]) {
      const inner = tab.getBoundingClientRect();
      const outer = strip.getBoundingClientRect();
      strip.scrollBy(Math.min(inner.left - outer.left, Math.max(0, inner.right - outer.right + 40)), 0);
    }
  }

  protected override render(): TemplateResult {
    const { all, open, searchError } = this.tabs;
    const { view, change, tags } = this.context;
    const groups = all.filter(isTagTab);
    const first = Math.max(0, Math.min(groups.indexOf(open as Tab) - MAX_TABS / 2, groups.length - MAX_TABS));
    const start = Math.max(
      0,
      all.findIndex(({ id }) => id !== SEARCH_TAB && id !== PINNED_TAB),
    );
    const before = all.slice(0, start);
    const after = all.slice(start + groups.length);
    const button = (tab: Tab) =>
      html`<button
        role="tab"
        aria-selected=${tab === open}
        tabindex=${tab === open ? 0 : -1}
        title=${tab.name}
        @click=${() => this.open(tab)}
      >
        <span class="clip">${tab.name}</span>
      </button>`;
    const buttons = (tabs: Tab[]) => repeat(tabs, ({ id }) => id, button);
    const divider = (beside: Tab[]) =>
      beside.length > 0 && groups.length > 0 ? html`<span class="divider"></span>` : nothing;
    const sideways = (event: WheelEvent) => (event.currentTarget as Element).scrollBy(event.deltaY, 0);
    const pick = (name: string) => this.open(groups.find((tab) => tab.name === name) as Tab);
    const list = () =>
      picker(
        'Find a tab',
        groups.map(({ name }) => name),
        open ? [open].filter(isTagTab).map(({ name }) => name) : [],
        pick,
        true,
      );
    return html`<div role="tablist" aria-label="Tags and panels" @keydown=${this.onKey}>
        ${buttons(before)}${divider(before)}
        ${groups.length > 0 ? html`<div class="groups" @wheel=${{ handleEvent: sideways, passive: true }}>${buttons(groups.slice(first, first + MAX_TABS))}</div>` : nothing}
        ${divider(after)}${buttons(after)}
      </div>
      ${groups.length > MANY_TABS ? html`<tensorpane-menu quiet label="All ${groups.length} tag groups" .face=${icon('chevron')} .content=${list}></tensorpane-menu>` : nothing}
      ${
        tags.definitions.length > 0
          ? html`<input
              type="search"
              aria-label="Search tags"
              placeholder="Search tags (regex)"
              spellcheck="false"
              aria-invalid=${searchError !== undefined}
              title=${searchError ?? nothing}
              .value=${live(view.search)}
              @input=${(event: Event) => change({ search: valueOf(event) })}
            />`
          : nothing
      }`;
  }
}
