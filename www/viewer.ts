/** `tensorpane/viewer`: defines `<tensor-pane>` and `<tensor-chart>`. On a server it does nothing. */
import { worker } from '../build/inline-tasks.js';
import { inlinePlatform } from './core/inline.js';
import './viewer/pane.js';
import { usePlatform } from './viewer/session.js';
import './viewer/single-chart.js';

export type * from './viewer/elements.js';

usePlatform({ ...inlinePlatform, taskScript: worker });
