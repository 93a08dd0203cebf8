/** The workers that read trackers' stores. */
import type { Platform } from '../../core/platform.js';
import { trackersCore, trackersModule } from '../../core/trackers.js';
import type { Pool } from '../workers/pool.js';
import type { TrackerLane } from './store-format.js';
import type { TrackerTools } from './tools.js';
import { withTrackerCalls } from './worker/service.js';

/** `platform` spawns the trackers' own script. */
export function trackerPool(platform: Platform, tools: TrackerTools): Pool<TrackerLane> {
  const offer = () => withTrackerCalls(tools.createService(trackersCore), tools);
  return new tools.Pool(platform, () => {
    const lane = new tools.WorkerLane({ ...tools.workerOn(platform), offer, moves: [] });
    lane.tell('provideTrackers', trackersModule.compiled());
    return lane as TrackerLane;
  });
}
