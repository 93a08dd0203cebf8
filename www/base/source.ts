/** What a user can hand over to be read. These shapes are public. */

/** A file in memory. Its path names the run, as a path inside a folder would. */
export interface FileBytes {
  path: string;
  bytes: Uint8Array | ArrayBuffer;
}

/** A URL names a manifest, a zip archive or a single file. */
export type Source =
  | File
  | FileList
  | DataTransfer
  | DataTransferItemList
  | DataTransferItem
  | FileSystemHandle
  | FileSystemEntry
  | URL
  | string
  | FileBytes
  | readonly Source[];
