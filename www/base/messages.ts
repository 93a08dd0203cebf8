/** What any two threads need in order to talk. */
import { failure, messageOf, type TensorpaneError } from './errors.js';

/** An error as plain data: cloning an `Error` loses its code and any name of ours. */
export interface PlainError {
  name: string;
  code?: string;
  message: string;
}

export function toPlainError(error: unknown): PlainError {
  const { name = 'Error', code } = (error ?? {}) as Partial<PlainError>;
  return { name, code, message: messageOf(error) };
}

export function fromPlainError({ name, code, message }: PlainError): TensorpaneError {
  return failure(name as 'Error', code ?? 'INTERNAL', message);
}

/** Many small transfers are slower than copies. */
const WORTH_MOVING_BYTES = 64 << 10;
const MAX_DEPTH = 3;

/** What in a message is to be moved rather than copied: its ports and its large buffers. */
export function transferablesIn(message: unknown): Transferable[] {
  const found = new Set<Transferable>();
  function visit(value: unknown, depth: number): void {
    if (typeof value !== 'object' || value === null) return;
    if (ArrayBuffer.isView(value)) {
      if (value.buffer.byteLength > WORTH_MOVING_BYTES) found.add(value.buffer as ArrayBuffer);
    } else if (typeof MessagePort !== 'undefined' && value instanceof MessagePort) {
      found.add(value);
    } else if (depth < MAX_DEPTH) {
      for (const item of Object.values(value)) visit(item, depth + 1);
    }
  }
  visit(message, 0);
  return [...found];
}
