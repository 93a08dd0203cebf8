import { property } from 'lit/decorators.js';
import type { Backend } from '../../protocol/backend.js';
import type { Attachment } from '../../protocol/state.js';
import type { PanelState } from '../../viewer/ui/panel.js';
import { SteadyElement } from '../../viewer/ui/steady.js';
import { taskRunner, type TaskRunner } from './task-runner.js';

/** A tab that analyses attachments rather than runs. */
export abstract class FilePanel<Tasks = unknown> extends SteadyElement {
  /** Every attachment, of every kind, in natural order. A new array only when one of them changed. */
  @property({ attribute: false }) files: readonly Attachment[] = [];
  @property({ attribute: false }) backend!: Backend;
  /** Its id in the registry. */
  @property({ attribute: false }) panel = '';
  @property({ attribute: false }) state: PanelState = {};

  protected get run(): TaskRunner<Tasks> {
    return taskRunner(this.backend, this.panel);
  }

  /** Changes settings, here and in the view. `undefined` removes one. */
  protected change(settings: PanelState): void {
    this.state = { ...this.state, ...settings };
    this.dispatchEvent(new CustomEvent<PanelState>('panelchange', { detail: this.state }));
  }
}
