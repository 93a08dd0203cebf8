/** The script of the trackers' workers in a browser. */
import { serveScope } from '../../workers/serve.js';
import { startWithModule } from '../../workers/start.js';
import { trackerService } from './whole-service.js';

serveScope({ ...trackerService(), start: startWithModule });
