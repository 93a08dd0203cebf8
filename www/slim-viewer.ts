/** `tensorpane/slim/viewer`: the same elements, on the separate wasm and worker files of `tensorpane/slim`. */
import { separatePlatform } from './core/separate.js';
import './viewer/pane.js';
import { usePlatform } from './viewer/session.js';
import './viewer/single-chart.js';

export type * from './viewer/elements.js';

usePlatform(separatePlatform);
