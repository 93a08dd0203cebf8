/** The public shapes of the two elements. */
import type { Logs, Source } from '../../lib/logs/types.js';
import type { View as WholeView } from '../model/view.js';

export type { ChartSettings, Condition } from '../model/view.js';

/** A program that spells out a whole view may be older than these fields. */
type LaterFields =
  | 'brushes'
  | 'joinRepeats'
  | 'seedGroups'
  | 'colors'
  | 'sidebarWidth'
  | 'groupsOnly'
  | 'zoomScale'
  | 'searchAs'
  | 'derived'
  | 'joins'
  | 'runSettings'
  | 'marks'
  | 'moment'
  | 'facetBy'
  | 'iqm'
  | 'bootstrap'
  | 'scatterOf'
  | 'timing'
  | 'scoreOf';

/** Everything that the user has chosen, as one JSON value. */
export interface View extends Omit<WholeView, LaterFields>, Partial<Pick<WholeView, LaterFields>> {}

interface LogsElement extends HTMLElement {
  /** The URL of a manifest, a zip archive or one log file. Its workers end when the element is removed. */
  src: string;
  /**
   * Logs that are assigned take the place of `src`: the element follows their changes, and never closes them. Otherwise
   * these are the logs that the element has opened itself, and it fires `logschange` as they come and go.
   */
  logs: Logs | undefined;
  /** By default, the user's own preference. */
  theme: 'light' | 'dark' | undefined;
}

/** `<tensor-pane>`: the whole viewer. It fires `viewchange`, with the view as its `detail`, when the user changes it. */
export interface TensorPaneElement extends LogsElement {
  get view(): View;
  /** Fields that are left out take their defaults. A damaged or newer view falls back, with a notice. */
  set view(value: Partial<View> | undefined);
  /** Adds a source, as dropping it would. A failure is shown in the element, not thrown. */
  open(source: Source): Promise<void>;
}

/** `<tensor-chart>`: one scalar, with a line for each run. */
export interface TensorChartElement extends LogsElement {
  tag: string;
  /** A regular expression that picks runs. */
  runs: string;
  /** `step`, `relative`, `wall`, `index`, or another scalar's tag. */
  x: string;
  /** A weight from 0 to below 1, or `auto`. */
  smoothing: number | string;
  /** Its attribute is `log-y`. */
  logY: boolean;
}

declare global {
  interface HTMLElementTagNameMap {
    'tensor-pane': TensorPaneElement;
    'tensor-chart': TensorChartElement;
  }
  interface HTMLElementEventMap {
    viewchange: CustomEvent<View>;
    logschange: Event;
  }
}
