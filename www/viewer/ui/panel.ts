/** What the viewer and a panel know of each other. It has types only, so a worker can bundle a list of panels. */
import type { TaskOwner } from '../../protocol/task.js';
import type { PanelTab } from '../model/tabs.js';

export interface PanelDefinition extends PanelTab, TaskOwner {
  /** The name of the custom element that `load` defines. */
  element: string;
  /** Called when the tab is first opened. */
  load(): Promise<unknown>;
  /** The settings whose text never names a file or an array. A report keeps other text only if it has what that names. */
  plainSettings?: readonly string[];
}

/** A panel's settings, which are part of the view and so of saved links. Any value may be stale or of another type. */
export type PanelState = Readonly<Record<string, string | number | boolean | undefined>>;
