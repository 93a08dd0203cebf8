/** What the viewer and a panel know of each other. It has types only, so a worker can bundle a list of panels. */
import type { TaskOwner } from '../../protocol/task.js';
import type { PanelTab } from '../model/tabs.js';

export interface PanelDefinition extends PanelTab, TaskOwner {
  /** The name of the custom element that `load` defines. */
  element: string;
  /** Called when the tab is first opened. */
  load(): Promise<unknown>;
}

/** A panel's settings, which are part of the view and so of saved links. Any value may be stale or of another type. */
export type PanelState = Readonly<Record<string, string | number | boolean | undefined>>;
