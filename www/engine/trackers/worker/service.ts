/** What a worker for trackers' stores can be asked to do, besides what any worker can. */
import { failure } from '../../../base/errors.js';
import { release } from '../../../core/release.js';
import { trackersCore, trackersModule } from '../../../core/trackers.js';
import type { Service } from '../../workers/service.js';
import type { ByteTools } from '../sqlite/pages.js';
import type { Scan } from '../sqlite/scan.js';
import type { Session } from '../sqlite/session.js';
import type { DatabaseFiles } from '../sqlite/snapshot.js';
import type { Points, Shape } from './row-packer.js';

export function withTrackerCalls(service: Service, tools: ByteTools) {
  const sessions = new Map<number, Session>();
  function session(id: number): Session {
    const found = sessions.get(id);
    if (!found) throw failure('Error', 'INTERNAL', 'the database is not open');
    return found;
  }

  return {
    ...service,
    provideTrackers: (module: WebAssembly.Module) => trackersModule.provide(module),
    batchOf: (records: object[]) => trackersCore().batchOfRecords(records),
    pointsOf(shape: Shape, bytes: Uint8Array): Points {
      const rows = new (trackersCore().Rows)(shape);
      try {
        rows.add(bytes);
        return rows.finish() as Points;
      } finally {
        release(rows);
      }
    },

    async openDatabase(id: number, sqlite: WebAssembly.Module, files: DatabaseFiles): Promise<{ usesWal: boolean }> {
      const { Session } = await import('../sqlite/session.js');
      sessions.set(id, await Session.open(sqlite, files, tools));
      return { usesWal: session(id).usesWal };
    },
    select: (id: number, sql: string) => session(id).select(sql),
    scanRows: (id: number, scan: Scan) => session(id).rows(scan),
    scanPoints: (id: number, scan: Scan, shape: Shape) => session(id).points(scan, shape),
    renewDatabase: (id: number) => session(id).renew(),
    closeDatabase(id: number): void {
      sessions.get(id)?.close();
      sessions.delete(id);
    },
  };
}

export type TrackerService = ReturnType<typeof withTrackerCalls>;
