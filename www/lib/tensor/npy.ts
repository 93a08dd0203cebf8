/** NumPy's .npy and .npz files. */
import { Inflate } from 'fflate';
import { failure, messageOf } from '../../base/errors.js';
import { tensorsCore } from '../../core/tensors.js';
import { wrongType } from './check.js';
import { asTensor } from './create.js';
import { bytesOf, storageOf } from './dtype.js';
import { Gatherer } from './gatherer.js';
import type { Tensor, TensorLike } from './types.js';

/** Small enough that a stream which outgrows its declared size is caught within about 64 MiB. */
const INFLATE_STEP = 65_536;

/** The array in an .npy file, in row-major order and native byte order. It shares no memory with `bytes`. */
export function readNpy(bytes: ArrayBufferView | ArrayBuffer): Tensor {
  const { dtype, shape, values } = tensorsCore().parseNpy(asBytes(bytes));
  const data = dtype === 'string' ? values : new (storageOf(dtype))(values.buffer);
  return { dtype, shape: [...shape], data };
}

/** The arrays in an .npz file, stored or compressed, by name. */
export function readNpz(bytes: ArrayBufferView | ArrayBuffer): Record<string, Tensor> {
  return Object.fromEntries(Array.from(openNpz(bytes), ([name, read]) => [name, read()]));
}

/** The file that `numpy.save` would write. */
export function writeNpy(tensor: TensorLike): Uint8Array<ArrayBuffer> {
  const { dtype, shape, data } = asTensor(tensor, 'the tensor');
  const start = tensorsCore().encodeNpyStart(dtype, Uint32Array.from(shape), Array.isArray(data) ? data : []);
  const values = bytesOf(data);
  const file = new Uint8Array(start.length + values.length);
  file.set(start);
  file.set(values, start.length);
  return file;
}

/** A reader for each array of an .npz file, so that one can fail or go unread without the others. */
export function openNpz(bytes: ArrayBufferView | ArrayBuffer): Map<string, () => Tensor> {
  const arrays = new Map<string, () => Tensor>();
  for (const { name, stored, size, deflated, crc32 } of tensorsCore().npzMembers(asBytes(bytes))) {
    arrays.set(name, () => {
      try {
        const file = deflated ? inflate(stored, size) : stored;
        if (file.length !== size || tensorsCore().zipChecksum(file) !== crc32) {
          throw damaged('its checksum does not match');
        }
        return readNpy(file);
      } catch (error) {
        (error as Error).message = `array "${name}": ${messageOf(error)}`;
        throw error;
      }
    });
  }
  return arrays;
}

const damaged = (reason: string) => failure('ValueError', 'INVALID_NPZ', `the archive is damaged: ${reason}`);

function inflate(stored: Uint8Array, size: number): Uint8Array {
  const gatherer = new Gatherer();
  gatherer.expect(size);
  const stream = new Inflate((piece) => {
    if (gatherer.length + piece.length > size) throw new Error(`it inflates to more than its stated ${size} bytes`);
    gatherer.write(piece);
  });
  try {
    for (let start = 0; start < stored.length; start += INFLATE_STEP) {
      stream.push(stored.subarray(start, start + INFLATE_STEP), start + INFLATE_STEP >= stored.length);
    }
  } catch (error) {
    throw damaged(messageOf(error));
  }
  return new Uint8Array(gatherer.finish());
}

/** Always a plain Uint8Array, since a Buffer's `slice` does not copy. */
function asBytes(bytes: unknown): Uint8Array {
  const isBuffer = Object.prototype.toString.call(bytes).endsWith('ArrayBuffer]');
  if (!isBuffer && !ArrayBuffer.isView(bytes)) throw wrongType('bytes', bytes, 'a Uint8Array or an ArrayBuffer');
  const file = isBuffer ? new Uint8Array(bytes as ArrayBuffer) : bytesOf(bytes as ArrayBufferView);
  // The core counts in 32 bits.
  if (file.length >= 2 ** 32) throw failure('ValueError', 'TOO_LARGE', 'the file has 4 GiB or more; expected less');
  return file;
}
