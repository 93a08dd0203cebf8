import { compare } from './compare-task.js';
import { splits } from './splits-task.js';

/** Worker tasks behind the Compare and Splits panels. */
export const tensorTasks = { compare, splits };
