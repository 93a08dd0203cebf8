/** The elements that load on first use. The file's name tells bundlers that it has side effects. */
import './derive.js';
import './heat-maps.js';
import './importance.js';
import './moment.js';
import './run-dialog.js';
import './scores.js';
import './views.js';
