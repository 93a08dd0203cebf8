/** `tensorpane/slim/viewer`: the same elements, on the separate wasm and worker files of `tensorpane/slim`. */
import { separatePlatform } from './core/separate.js';
import { workerOn } from './engine/workers/pool.js';
import { createLogsIn } from './lib/logs/logs.js';
import { PANELS } from './panels/registry.js';
import { withTasks } from './tasks/with-tasks.js';
import { useHost } from './viewer/shell/host.js';
import './viewer/shell/pane.js';
import { usePanels } from './viewer/shell/panels.js';
import './viewer/shell/single-chart.js';

export type * from './viewer/shell/elements.js';
export type * from './viewer/shell/jsx.js';

const loadWorker = () => Promise.resolve(workerOn(separatePlatform));

useHost({
  prepare: () => separatePlatform.prepare(),
  createLogs: () => createLogsIn(separatePlatform),
  withTasks: (backend, lifetime) => withTasks(backend, { panels: PANELS, loadWorker }, lifetime),
});
usePanels(PANELS);
