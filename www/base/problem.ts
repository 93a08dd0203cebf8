export interface Problem {
  kind: 'damage' | 'unfinished' | 'skipped' | 'error';
  file: string;
  /** In bytes, after decompression. */
  offset?: number;
  message: string;
}
