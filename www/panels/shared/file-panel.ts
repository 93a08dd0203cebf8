import { LitElement } from 'lit';
import { property } from 'lit/decorators.js';
import type { Attachment } from '../../protocol/state.js';
import type { RunTask } from '../tasks.js';

/** A panel's settings, which are part of the view and so of saved links. Any value may be stale or of another type. */
export type PanelState = Readonly<Record<string, string | number | boolean | undefined>>;

/** A tab that analyses attachments rather than runs. */
export abstract class FilePanel extends LitElement {
  /** Every attachment, of every kind, in natural order. A new array only when one of them changed. */
  @property({ attribute: false }) files: readonly Attachment[] = [];
  @property({ attribute: false }) run!: RunTask;
  @property({ attribute: false }) state: PanelState = {};

  /** Changes settings, here and in the view. `undefined` removes one. */
  protected change(settings: PanelState): void {
    this.state = { ...this.state, ...settings };
    this.dispatchEvent(new CustomEvent<PanelState>('panelchange', { detail: this.state }));
  }
}
