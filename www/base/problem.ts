export interface Problem {
  kind: 'damage' | 'unfinished' | 'skipped' | 'error';
  file: string;
  /** In bytes, after decompression. */
  offset?: number;
  message: string;
}

/** Stands for the file, in a problem with the step column that was asked for. */
export const STEP_COLUMN = 'step column';
