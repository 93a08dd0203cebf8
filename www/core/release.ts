import { messageOf } from '../base/errors.js';

/** Frees an object of the core's, from a `finally`. */
export function release(owned: { free(): void }): void {
  try {
    owned.free();
  } catch (error) {
    // A panic leaves the object borrowed. This error would take the place of the panic's, which is on its way up.
    if (!messageOf(error).includes('while it was borrowed')) throw error;
  }
}
