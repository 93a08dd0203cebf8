/** `tensorpane/worker.js`: the one script of the slim entries' workers, whether they read logs or run tasks. */
import { serveScope } from './engine/workers/serve.js';
import { createService } from './engine/workers/service.js';
import { startWithModule } from './engine/workers/start.js';
import { PANELS } from './panels/registry.js';
import { createTaskService } from './tasks/service.js';

serveScope({ ...createService(), ...createTaskService(PANELS), start: startWithModule });
