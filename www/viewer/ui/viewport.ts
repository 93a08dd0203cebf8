import type { ReactiveController, ReactiveControllerHost } from 'lit';

/** The size and scroll position of an element, so that its host renders only what shows. */
export class Viewport implements ReactiveController {
  width = 0;
  height = 0;
  /** In steps, since not every scrolled pixel needs a render. */
  top = 0;
  private element: HTMLElement | undefined;
  private observer: ResizeObserver | undefined;

  constructor(
    private readonly host: ReactiveControllerHost & HTMLElement,
    private readonly find: () => HTMLElement | null | undefined,
  ) {
    host.addController(this);
  }

  hostUpdated(): void {
    const element = this.find() ?? undefined;
    if (element === this.element || !this.host.isConnected) return;
    this.hostDisconnected();
    if (!element) return;
    this.element = element;
    this.observer = new ResizeObserver(this.measure);
    this.observer.observe(element);
    element.addEventListener('scroll', this.measure, { passive: true });
  }

  hostDisconnected(): void {
    this.observer?.disconnect();
    this.element?.removeEventListener('scroll', this.measure);
    this.element = undefined;
  }

  /** The rows to render, of `count` equal ones. Those just outside let the keyboard's focus move on. */
  rows(count: number, rowHeight: number): [from: number, to: number] {
    const to = Math.min(count, Math.ceil((this.top + this.height) / rowHeight) + 8);
    return [Math.max(0, Math.min(Math.floor(this.top / rowHeight), to - Math.ceil(this.height / rowHeight)) - 6), to];
  }

  private readonly measure = (): void => {
    if (!this.element) return;
    const { clientWidth: width, clientHeight: height, scrollTop } = this.element;
    const top = Math.floor(scrollTop / 48) * 48;
    if (width === this.width && height === this.height && top === this.top) return;
    this.width = width;
    this.height = height;
    this.top = top;
    this.host.requestUpdate();
  };
}
