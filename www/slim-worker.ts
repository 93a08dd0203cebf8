/** `tensorpane/worker.js`: the one script of the slim entries' workers, whether they read logs or run tasks. */
import { trackerService } from './engine/trackers/worker/whole-service.js';
import { serveScope } from './engine/workers/serve.js';
import { startWithModule } from './engine/workers/start.js';
import { PANELS } from './panels/registry.js';
import { createTaskService } from './tasks/service.js';

serveScope({ ...trackerService(), ...createTaskService(PANELS), start: startWithModule });
