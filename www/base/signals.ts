import { failure, type TensorpaneError } from './errors.js';

/** For work that nothing will cancel. */
export function neverAborted(): AbortSignal {
  return new AbortController().signal;
}

export function closedError(): TensorpaneError {
  return failure('Error', 'CLOSED', 'these logs have been closed');
}
