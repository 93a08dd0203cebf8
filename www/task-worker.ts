/** The script of the worker that runs the panels' tasks. */
import { serveScope } from './engine/workers/serve.js';
import { startWithModule } from './engine/workers/start.js';
import { PANELS } from './panels/registry.js';
import { createTaskService } from './tasks/service.js';

serveScope({ ...createTaskService(PANELS), start: startWithModule });
