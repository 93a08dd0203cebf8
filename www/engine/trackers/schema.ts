/** What the reader of databases knows of one tracker's tables. */
import type { Connection } from './connection.js';
import type { StoreFiles, StoreReading } from './store-format.js';

/** By table, the names of its columns. */
export type Tables = ReadonlyMap<string, ReadonlySet<string>>;

export interface Schema {
  tracker: string;
  /** Whether the database is this tracker's, in any version. */
  owns(tables: Tables): boolean;
  /** The columns that are read, by table. */
  needs: Record<string, string[]>;
  versionOf(database: Connection): Promise<{ version: string; isKnown: boolean }>;
  /** Starts with nothing read. */
  follow(tables: Tables): SchemaFollower;
}

export interface SchemaFollower {
  /** Resolves to false, having added nothing, if what it has read before no longer holds. */
  read(database: Connection, files: StoreFiles, reading: StoreReading): Promise<boolean>;
}
