/** The default platform: the wasm and the worker are strings in this bundle, so no bundler needs configuring. */
import { script } from '../../build/workers/browser.js';
import { logsModule } from './logs.js';
import { browserCores, inlinePort, type Platform } from './platform.js';

export const inlinePlatform: Platform = {
  prepare: () => logsModule.prepare(),
  spawn: () => inlinePort(script),
  async forTrackers() {
    const trackers = await import('../../build/workers/trackers.js');
    return () => inlinePort(trackers.script);
  },
  cores: browserCores,
};
