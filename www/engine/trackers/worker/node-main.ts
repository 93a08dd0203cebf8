/** The script of the trackers' workers in Node. */
import { serveParent } from '../../workers/serve-node.js';
import { trackerService } from './whole-service.js';

serveParent(trackerService());
