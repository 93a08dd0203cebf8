/** The script of a worker that can also run the panels' tasks. */
import { serveScope } from '../engine/workers/browser-scope.js';
import { tasks } from './tasks.js';

serveScope(tasks);
