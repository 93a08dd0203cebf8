/** SQLite, over a file system that can only read. It therefore takes no lock, and leaves no file. */
/// <reference types="wa-sqlite" />
import createModule from 'wa-sqlite/dist/wa-sqlite.mjs';
import * as VFS from 'wa-sqlite/src/VFS.js';

/** wa-sqlite's own API makes a promise for each row, so its C functions are called as they are. */
export interface Sqlite {
  HEAPU8: Uint8Array;
  ccall(name: string, result: 'number', types: ('number' | 'string')[], args: (number | string)[]): number;
  getValue(pointer: number, type: '*'): number;
  UTF8ToString(pointer: number, length?: number): string;
  registerVFS(vfs: VFS.Base, isDefault: boolean): number;
  _malloc(bytes: number): number;
  _free(pointer: number): void;
  _sqlite3_close(database: number): number;
  _sqlite3_errmsg(database: number): number;
  _sqlite3_bind_double(statement: number, index: number, value: number): number;
  _sqlite3_step(statement: number): number;
  _sqlite3_finalize(statement: number): number;
  _sqlite3_column_count(statement: number): number;
  _sqlite3_column_type(statement: number, column: number): number;
  _sqlite3_column_double(statement: number, column: number): number;
  _sqlite3_column_blob(statement: number, column: number): number;
  _sqlite3_column_bytes(statement: number, column: number): number;
}

export interface ReadableFile {
  size: number;
  /** Nothing if the bytes are not at hand. Fewer at the file's end. */
  held(start: number, length: number): Uint8Array | undefined;
}

class ReadOnlyFiles extends VFS.Base {
  readonly name = 'read-only';
  readonly byName = new Map<string | null, ReadableFile>();
  private readonly opened = new Map<number, ReadableFile>();

  override xOpen(name: string | null, id: number, _: number, flags: DataView): number {
    const file = this.byName.get(name);
    if (!file) return VFS.SQLITE_CANTOPEN;
    this.opened.set(id, file);
    flags.setInt32(0, VFS.SQLITE_OPEN_READONLY, true);
    return VFS.SQLITE_OK;
  }

  override xClose(id: number): number {
    this.opened.delete(id);
    return VFS.SQLITE_OK;
  }

  override xRead(id: number, room: unknown, offset: number): number {
    // The library's declarations are those of an earlier version.
    const into = room as Uint8Array;
    const bytes = this.opened.get(id)?.held(offset, into.length);
    if (!bytes) return VFS.SQLITE_IOERR;
    into.set(bytes);
    into.fill(0, bytes.length);
    return bytes.length < into.length ? VFS.SQLITE_IOERR_SHORT_READ : VFS.SQLITE_OK;
  }

  override xFileSize(id: number, size: DataView): number {
    size.setBigInt64(0, BigInt(this.opened.get(id)?.size ?? 0), true);
    return VFS.SQLITE_OK;
  }

  override xAccess(name: string, _: number, exists: DataView): number {
    exists.setInt32(0, Number((this.byName.get(name)?.size ?? 0) > 0), true);
    return VFS.SQLITE_OK;
  }
}

export interface Library {
  sqlite: Sqlite;
  /** What SQLite finds under each path. */
  files: Map<string | null, ReadableFile>;
}

async function start(module: WebAssembly.Module): Promise<Library> {
  function instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) {
    const instance = new WebAssembly.Instance(module, imports);
    done(instance);
    return instance.exports;
  }
  const sqlite = (await createModule({ instantiateWasm })) as Sqlite;
  const vfs = new ReadOnlyFiles();
  sqlite.registerVFS(vfs, true);
  return { sqlite, files: vfs.byName };
}

let started: Promise<Library> | undefined;

export function libraryOf(module: WebAssembly.Module): Promise<Library> {
  started ??= start(module);
  return started;
}
