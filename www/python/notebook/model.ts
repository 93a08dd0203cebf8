/** The part of anywidget's model that is used here, with what `python/tensorpane/_widget.py` puts in it. */
import type { View } from '../../viewer/model/view.js';

export interface State {
  view: View;
  height: number;
}

export type ToKernel = { kind: 'frame' | 'script' | 'left' };
export type FromKernel = { kind: 'frame' | 'script' } | { kind: 'failure'; message: string };

/** anywidget removes a place's listeners when it goes. */
export interface Model {
  get<Key extends keyof State>(key: Key): State[Key];
  set<Key extends keyof State>(key: Key, value: State[Key]): void;
  save_changes(): void;
  on(event: `change:${keyof State}`, listener: () => void): void;
  on(event: 'msg:custom', listener: (content: FromKernel, buffers: DataView<ArrayBuffer>[]) => void): void;
  /** JupyterLab's throws once the kernel has gone. */
  send(content: ToKernel, callbacks?: undefined, buffers?: ArrayBuffer[]): void;
}

/** Fills the element, until the signal aborts. */
export type Mount = (model: Model, element: HTMLElement, signal: AbortSignal) => void;
