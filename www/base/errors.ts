/** What the package throws. `name` follows the Python original where there is one. */
export interface TensorpaneError extends Error {
  /** Stable across releases, unlike the message. */
  code: string;
}

type ErrorName = 'Error' | 'ValueError' | 'KeyError' | 'TypeError' | 'InvalidArgument';

export function failure(name: ErrorName, code: string, message: string): TensorpaneError {
  const error = name === 'TypeError' ? new TypeError(message) : new Error(message);
  return Object.assign(error, { name, code });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
