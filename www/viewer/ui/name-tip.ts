/** The full name behind a short label, for the keyboard and for fingers. A mouse has the element's `title`. */
import { css, html, type LitElement, type ReactiveController, type TemplateResult } from 'lit';

/** How long it stays after a finger lifts. */
const LINGER_MS = 2500;
const EDGE = 8;

/** It serves every element in its host that has a `data-full-name`, and the controls inside one. */
export class NameTip implements ReactiveController {
  static styles = css`
    .name-tip {
      inset: auto;
      max-width: min(560px, 100vw - ${2 * EDGE}px);
      margin: 0;
      padding: 4px 8px;
      font-size: 12px;
      color: var(--surface);
      overflow-wrap: anywhere;
      pointer-events: none;
      background: var(--text);
      border: 0;
      border-radius: 5px;
    }
  `;

  private listening: AbortController | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly host: LitElement) {
    host.addController(this);
  }

  hostConnected(): void {
    this.listening = new AbortController();
    const { signal } = this.listening;
    const on = <Type extends keyof HTMLElementEventMap>(type: Type, act: (event: HTMLElementEventMap[Type]) => void) =>
      (this.host.renderRoot as HTMLElement).addEventListener(type, act, { signal });
    const byKeyboard = ({ target }: Event) => (target as Element).matches(':focus-visible');
    // The frame lets the browser first scroll the focus into view.
    on('focusin', ({ target }) => requestAnimationFrame(() => this.showIfFocused(target as Element)));
    on('focusout', () => this.timer === undefined && this.hide());
    on('keydown', (event) => event.key === 'Escape' && byKeyboard(event) && this.hide());
    on('pointerdown', ({ pointerType, target }) =>
      pointerType === 'mouse' ? this.hide() : this.show(target as Element),
    );
    on('pointerup', ({ pointerType }) => pointerType !== 'mouse' && this.linger());
    on('contextmenu', () => this.linger());
    on('pointercancel', () => this.timer === undefined && this.hide());
    on('wheel', () => this.hide());
  }

  hostDisconnected(): void {
    this.listening?.abort();
    this.hide();
  }

  render(): TemplateResult {
    return html`<div class="name-tip" popover="manual" aria-hidden="true"></div>`;
  }

  private get tip(): HTMLElement | null {
    return this.host.renderRoot.querySelector('.name-tip');
  }

  private showIfFocused(target: Element): void {
    if (target.matches(':focus-visible')) this.show(target);
  }

  /** Above the label, where a finger does not cover it. A name that shows whole gets none. */
  private show(target: Element): void {
    this.hide();
    const { tip } = this;
    const named = target.closest<HTMLElement>('[data-full-name]');
    const name = named?.dataset.fullName;
    if (!tip || !named || !name || showsWhole(named, name)) return;
    tip.textContent = name;
    tip.style.left = '0';
    tip.togglePopover(true);
    const { left, top, bottom } = named.getBoundingClientRect();
    const above = top - tip.offsetHeight - 2;
    tip.style.left = `${Math.max(EDGE, Math.min(left, innerWidth - tip.offsetWidth - EDGE))}px`;
    tip.style.top = `${above < 0 ? bottom + 2 : above}px`;
  }

  private linger(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.hide(), LINGER_MS);
  }

  private hide(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.tip?.matches(':popover-open')) this.tip.hidePopover();
  }
}

function showsWhole(element: HTMLElement, name: string): boolean {
  const overflows = (part: Element) => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight + 1;
  const text = element.textContent?.replaceAll('\n', '') ?? '';
  return text.includes(name) && ![...element.querySelectorAll('span')].some(overflows);
}
