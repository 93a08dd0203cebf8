/** The script of the library's workers in a browser. */
import { serveScope } from './browser-scope.js';

serveScope();
