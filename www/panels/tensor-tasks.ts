import { compare } from './compare/tasks.js';
import { splits } from './splits/tasks.js';

/** Worker tasks behind the Compare and Splits panels. */
export const tensorTasks = { compare, splits };
