import type { PropertyValues } from 'lit';
import { property } from 'lit/decorators.js';
import type { Backend } from '../../protocol/backend.js';
import type { Additions } from '../model/additions.js';
import type { Ink } from '../model/colors.js';
import type { Subject } from '../model/groups.js';
import type { Link } from '../model/link.js';
import type { Model } from '../model/model.js';
import type { View } from '../model/view.js';
import { SteadyElement } from './steady.js';

/** Where the standalone page keeps named views. */
export interface ViewShelf {
  list(): { name: string; view: unknown }[];
  /** Without a view, the name is forgotten. It throws if the browser keeps nothing. */
  put(name: string, view?: Partial<View>): void;
}

export type Dialog =
  | { name: 'derive' | 'scores'; tag: string }
  | { name: 'run'; id: string }
  | { name: 'views'; shelf: ViewShelf | undefined };

/** What the outermost element hands to its parts. It is a new object on every change. */
export interface Context extends Model {
  backend: Backend;
  /** The same without `additions`. */
  loggedBackend: Backend;
  additions: Additions;
  /** Whether the logs are followed as they grow. */
  isLive: boolean;
  /** For one of a tag's several charts: which this is, and the contexts of all. */
  facet?: { name: string; all: readonly Context[] };
  /** Grows when the data changes. */
  revision: number;
  /** Differs only when one of these tags has changed in one of these runs. */
  revisionOf(shown: readonly Subject[], tags: readonly string[]): number;
  /** Whether the choice of a step column would change anything. */
  hasTables: boolean;
  view: View;
  link: Link;
  ink: Ink;
  change(changes: Partial<View>): void;
  /** Opens a dialog, or with none closes it. */
  show(dialog?: Dialog): void;
  /** Runs an export, and tells the user if it fails. */
  attempt(what: string, work: () => Promise<void>): void;
}

export abstract class Part extends SteadyElement {
  @property({ attribute: false }) context!: Context;
  private listening: { link: Link; stop: AbortController } | undefined;

  protected onHighlight(): void {}
  protected onCursor(): void {}

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.listening?.stop.abort();
    this.listening = undefined;
  }

  protected override update(changed: PropertyValues): void {
    const { link } = this.context;
    if (this.isConnected && this.listening?.link !== link) {
      this.listening?.stop.abort();
      this.listening = { link, stop: new AbortController() };
      link.addEventListener('highlight', () => this.onHighlight(), { signal: this.listening.stop.signal });
      link.addEventListener('cursor', () => this.onCursor(), { signal: this.listening.stop.signal });
    }
    super.update(changed);
  }
}

/** The value of the control that an event came from. */
export const valueOf = (event: Event): string => (event.target as HTMLInputElement).value;
