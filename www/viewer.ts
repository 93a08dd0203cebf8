/** `tensorpane/viewer`: defines `<tensor-pane>` and `<tensor-chart>`. On a server it does nothing. */
import { worker } from '../build/inline-tasks.js';
import { inlinePlatform } from './core/inline.js';
import { PANELS } from './panels/registry.js';
import './viewer/shell/pane.js';
import { usePanels } from './viewer/shell/panels.js';
import { usePlatform } from './viewer/shell/session.js';
import './viewer/shell/single-chart.js';

export type * from './viewer/shell/elements.js';

usePlatform({ ...inlinePlatform, taskScript: worker });
usePanels(PANELS);
