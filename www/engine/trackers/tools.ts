/** What the trackers' readers share with the entry. They load on first use, so they are handed it and do not import it. */
import { read } from '../../sources/bytes.js';
import { FileProblems } from '../file-problems.js';
import { runOf } from '../found.js';
import { pagingTools } from '../paging/tools.js';
import { readRest } from '../reading.js';
import { WorkerLane } from '../workers/lane.js';
import { Pool, workerOn } from '../workers/pool.js';
import { createService } from '../workers/service.js';

export function trackerTools() {
  return { ...pagingTools(), read, runOf, FileProblems, readRest, WorkerLane, Pool, workerOn, createService };
}

export type TrackerTools = ReturnType<typeof trackerTools>;
