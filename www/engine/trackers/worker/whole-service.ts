/** For a worker's script, which shares no chunk with an entry. */
import { trackersCore } from '../../../core/trackers.js';
import { isSeekable, read, readRange } from '../../../sources/bytes.js';
import { createService } from '../../workers/service.js';
import { type TrackerService, withTrackerCalls } from './service.js';

export const trackerService = (): TrackerService =>
  withTrackerCalls(createService(trackersCore), { read, readRange, isSeekable });
