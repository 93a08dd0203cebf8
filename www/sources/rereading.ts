/** Whether a file can be relied on to give scattered bytes again, quickly. */
import type { Location } from './bytes.js';

/** A file that nothing has written to for this long is taken to be finished. */
const FINISHED_AFTER_MS = 24 * 60 * 60 * 1000;

export function isCheapToReread(location: Location): boolean {
  switch (location.type) {
    case 'disk':
    case 'handle':
      return true;
    case 'blob':
      // A File is a snapshot, and cannot be read at all once its file has grown.
      return !('lastModified' in location.blob) || Date.now() - Number(location.blob.lastModified) > FINISHED_AFTER_MS;
    case 'slice':
    case 'stored':
      return isCheapToReread(location.of);
    default:
      // Each step of a tag would be a request of its own, or all that comes before it would be inflated.
      return false;
  }
}
