/** From what a page stores to numbers or words. */
import type { DecodedArray, SchemaElement } from 'hyparquet';
import { DEFAULT_PARSERS, parseFloat16 } from 'hyparquet/src/convert.js';

/** The Julian day on which 1970 began. */
const EPOCH_DAY = 2_440_588n;
const PER_SECOND = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };

function isUnsigned({ converted_type: converted, logical_type: logical }: SchemaElement): boolean {
  return logical?.type === 'INTEGER' ? !logical.isSigned : converted?.startsWith('UINT') === true;
}

/** Big-endian, in two's complement. */
function bigIntOf(bytes: Uint8Array): bigint {
  const unsigned = bytes.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return BigInt.asIntN(8 * bytes.length, unsigned);
}

/** Correctly rounded, which multiplying by a power of a tenth is not. */
function decimal(stored: number | bigint | Uint8Array, scale: number): number {
  const digits = stored instanceof Uint8Array ? bigIntOf(stored) : stored;
  const whole = Number(digits);
  return Number.isSafeInteger(whole) && scale <= 22 ? whole / 10 ** scale : Number(`${digits}e${-scale}`);
}

function fromInt96(stored: bigint): number {
  const nanoseconds = Number(BigInt.asUintN(64, stored));
  return Number((stored >> 64n) - EPOCH_DAY) * 86_400 + nanoseconds / 1e9;
}

function fromInt64(stored: BigInt64Array, unsigned: boolean): Float64Array {
  const halves = new Int32Array(stored.buffer, stored.byteOffset, 2 * stored.length);
  const numbers = new Float64Array(stored.length);
  for (let i = 0; i < numbers.length; i++) {
    const high = halves[2 * i + 1];
    numbers[i] = (unsigned ? high >>> 0 : high) * 2 ** 32 + (halves[2 * i] >>> 0);
  }
  return numbers;
}

/** Timestamps become seconds since 1970, and flags 0 or 1. */
export function toNumbers(stored: DecodedArray, element: SchemaElement): ArrayLike<number> {
  const { type, converted_type: converted, logical_type: logical } = element;
  const each = <Value>(convert: (value: Value) => number) => Float64Array.from(stored as Value[], convert);
  if (logical?.type === 'DECIMAL' || converted === 'DECIMAL') {
    const scale = (logical?.type === 'DECIMAL' ? logical.scale : element.scale) ?? 0;
    return each((value: number | bigint | Uint8Array) => decimal(value, scale));
  }
  if (logical?.type === 'FLOAT16') return each((bytes: Uint8Array) => parseFloat16(bytes) ?? NaN);
  if (type === 'INT96') return each(fromInt96);
  if (type === 'BOOLEAN') return each(Number);
  if (stored instanceof Int32Array && isUnsigned(element)) {
    return new Uint32Array(stored.buffer, stored.byteOffset, stored.length);
  }
  const numbers = stored instanceof BigInt64Array ? fromInt64(stored, isUnsigned(element)) : (stored as number[]);
  const legacyUnit = converted === 'TIMESTAMP_MILLIS' ? 'MILLIS' : converted === 'TIMESTAMP_MICROS' && 'MICROS';
  const unit = logical?.type === 'TIMESTAMP' ? logical.unit : legacyUnit;
  return unit ? new Float64Array(numbers).map((ticks) => ticks / PER_SECOND[unit]) : numbers;
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** A run may be named by a number, and an ID keeps all of its 64 bits. */
export function toWords(stored: DecodedArray, element: SchemaElement): string[] {
  const annotation = element.logical_type?.type ?? element.converted_type;
  if (annotation === 'UUID')
    return Array.from(stored, (bytes) => String(DEFAULT_PARSERS.uuidFromBytes(bytes as Uint8Array)));
  if (annotation !== 'DECIMAL' && element.type === 'BYTE_ARRAY') {
    return Array.from(stored, (bytes) => decoder.decode(bytes as Uint8Array));
  }
  if (annotation !== 'DECIMAL' && stored instanceof BigInt64Array) {
    return Array.from(stored, (whole) => String(isUnsigned(element) ? BigInt.asUintN(64, whole) : whole));
  }
  return Array.from(toNumbers(stored, element), String);
}
