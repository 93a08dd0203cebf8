/** `tensorpane/viewer`: defines `<tensor-pane>` and `<tensor-chart>`. On a server it does nothing. */
import { inlinePlatform } from './core/inline.js';
import { createLogsIn } from './lib/logs/logs.js';
import { PANELS } from './panels/registry.js';
import { withTasks } from './tasks/with-tasks.js';
import { useHost } from './viewer/shell/host.js';
import './viewer/shell/pane.js';
import { usePanels } from './viewer/shell/panels.js';
import './viewer/shell/single-chart.js';

export type * from './viewer/shell/elements.js';
export type * from './viewer/shell/jsx.js';

const loadWorker = async () => (await import('./tasks/inline-worker.js')).taskWorker;

useHost({
  prepare: () => inlinePlatform.prepare(),
  createLogs: () => createLogsIn(inlinePlatform),
  withTasks: (backend, lifetime) => withTasks(backend, { panels: PANELS, loadWorker }, lifetime),
});
usePanels(PANELS);
