/** The script of a Node worker. */
import { serveParent } from './serve-node.js';
import { createService } from './service.js';

serveParent(createService());
