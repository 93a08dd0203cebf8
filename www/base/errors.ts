/** What the package throws. `name` follows the Python original where there is one. */
export interface TensorpaneError extends Error {
  /** Stable across releases, unlike the message. */
  code: string;
}

type ErrorName = 'Error' | 'ValueError' | 'KeyError' | 'TypeError' | 'InvalidArgument';

/** `cause` is the platform's error that `message` puts into words. */
export function failure(name: ErrorName, code: string, message: string, cause?: unknown): TensorpaneError {
  const options = cause === undefined ? undefined : { cause };
  const error = name === 'TypeError' ? new TypeError(message, options) : new Error(message, options);
  return Object.assign(error, { name, code });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
