/** The viewer brings the panels' tasks to whatever logs it is given, so that the library need not carry them. */
import type { Platform } from '../../core/platform.js';
import { Lane } from '../../engine/workers/lane.js';
import { internalsOf } from '../../lib/logs/internals.js';
import type { Logs } from '../../lib/logs/types.js';
import { type RunTask, tasks } from '../../panels/tasks.js';

const known = new WeakMap<Logs, RunTask>();

/** The same function for the same logs. Its worker starts with the first task, and ends when the logs close. */
export function runTaskOf(logs: Logs, platform: Platform): RunTask {
  const start = () => new Lane({ ...platform, tasks, spawn: () => platform.spawn(platform.taskScript) });
  const run = known.get(logs) ?? (((name, ...args) => internalsOf(logs).runTaskIn(start, name, args)) as RunTask);
  known.set(logs, run);
  return run;
}
