/** `tensorpane/slim/viewer`: the same elements, on the separate wasm and worker files of `tensorpane/slim`. */
import { separatePlatform } from './core/separate.js';
import { PANELS } from './panels/registry.js';
import './viewer/shell/pane.js';
import { usePanels } from './viewer/shell/panels.js';
import { usePlatform } from './viewer/shell/session.js';
import './viewer/shell/single-chart.js';

export type * from './viewer/shell/elements.js';

usePlatform(separatePlatform);
usePanels(PANELS);
