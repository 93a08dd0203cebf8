/** The script of the library's workers in a browser. */
import { serveScope } from './serve.js';
import { createService } from './service.js';
import { startWithModule } from './start.js';

serveScope({ ...createService(), start: startWithModule });
