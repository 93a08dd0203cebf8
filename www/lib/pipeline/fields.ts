/** Protobuf's field types, each with its JSON mapping: https://protobuf.dev/programming-guides/json/ */
import { failure } from '../../base/errors.js';
import { TapeWriter } from './tape.js';

/** The same bound as the core puts on a binary snapshot. */
const MAX_ITEMS = 1_000_000;

export interface Field {
  /** Checks and writes a value in either spelling, a model's or JSON's. Null and undefined are the default. */
  write(tape: CheckingWriter, value: unknown): void;
  /** For a value of a complete model. Values are their own JSON without it. */
  toJson?(value: never): unknown;
}

export function quote(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  return Object(value) === value ? tagOf(value).slice(8, -1) : String(value);
}

const tagOf = (value: unknown) => Object.prototype.toString.call(value);

export class CheckingWriter extends TapeWriter {
  private items = 0;
  private readonly path: (string | number)[] = [];
  private depth = 0;

  constructor(private readonly code: string) {
    super();
  }

  field(key: string | number, field: Field, value: unknown): void {
    this.path[this.depth++] = key;
    field.write(this, value);
    this.depth--;
  }

  count(items: number): void {
    if ((this.items += items) > MAX_ITEMS) {
      throw failure('ValueError', 'SNAPSHOT_TOO_LARGE', `over ${MAX_ITEMS} nodes, parameters, inputs and gap times`);
    }
    this.number(items);
  }

  object(value: unknown): Record<string, unknown> {
    if (tagOf(value) !== '[object Object]') this.reject(value, 'a plain object');
    return value as Record<string, unknown>;
  }

  reject(value: unknown, expected: string): never {
    const path = this.path.slice(0, this.depth).join('.');
    throw failure('TypeError', this.code, `${path} is ${quote(value)}; expected ${expected}`);
  }
}

export function integer(type: 'int64' | 'uint64'): Field {
  const min = type === 'int64' ? -(2n ** 63n) : 0n;
  const end = min + 2n ** 64n;
  return {
    write(tape, value) {
      let exact: unknown = value ?? 0n;
      if (typeof exact === 'string') exact = /^-?\d{16,20}$/.test(exact) ? BigInt(exact) : parseNumber(exact);
      if (Number.isSafeInteger(exact)) exact = BigInt(exact as number);
      if (typeof exact === 'bigint' && exact >= min && exact < end) tape.integer(exact);
      else tape.reject(value, `a whole number that fits ${type}, as a string or bigint beyond 2^53`);
    },
    toJson: String,
  };
}

function parseNumber(text: string): number | undefined {
  return /^(NaN|-?(Infinity|\d+(\.\d+)?([eE][-+]?\d+)?))$/.test(text) ? Number(text) : undefined;
}

export const double: Field = {
  write(tape, value) {
    const number = typeof value === 'string' ? parseNumber(value) : (value ?? 0);
    tape.number(typeof number === 'number' ? number : tape.reject(value, 'a number'));
  },
  toJson: (value: number) => (Number.isFinite(value) ? value : String(value)),
};

export const bool: Field = {
  write: (tape, value) =>
    tape.number(typeof (value ??= false) === 'boolean' ? Number(value) : tape.reject(value, 'true or false')),
};

export const string: Field = {
  write: (tape, value) => tape.text(typeof (value ??= '') === 'string' ? String(value) : tape.reject(value, 'text')),
};

export function enumeration(names: readonly string[]): Field {
  return {
    write(tape, value) {
      const number = names.includes(value as string) ? names.indexOf(value as string) : (value ?? 0);
      if (typeof number === 'number' && number === (number | 0)) tape.number(number);
      else tape.reject(value, `a number or one of ${names.join(', ')}`);
    },
    toJson: (value: string | number) => (value === names[0] ? undefined : value),
  };
}

const toJson = (field: Field, value: unknown) => (field.toJson ? field.toJson(value as never) : value);

export function repeated(item: Field): Field {
  return {
    write(tape, value) {
      const items: unknown[] = Array.isArray((value ??= [])) ? (value as []) : tape.reject(value, 'an array');
      tape.count(items.length);
      for (let i = 0; i < items.length; i++) tape.field(i, item, items[i]);
    },
    toJson: (items: unknown[]) => (items.length ? items.map((value) => toJson(item, value)) : undefined),
  };
}

export function mapById(item: Field): Field {
  const id = integer('int64');
  return {
    write(tape, value) {
      const map = tape.object(value ?? {});
      const keys = Object.keys(map);
      tape.count(keys.length);
      tape.reserve(128 * keys.length);
      for (const key of keys) {
        tape.field(key, id, key);
        tape.field(key, item, map[key]);
      }
    },
    toJson(map: object) {
      const entries = Object.entries(map).map(([key, value]) => [key, toJson(item, value)] as const);
      return entries.length ? Object.fromEntries(entries) : undefined;
    },
  };
}

export function optional(field: Field): Field {
  return {
    write(tape, value) {
      tape.number(Number(value != null));
      if (value != null) field.write(tape, value);
    },
    toJson: (value) => toJson(field, value),
  };
}

/** Unknown keys are ignored, and a field may go by its name in the .proto file. */
export function message(types: Record<string, Field>): Field {
  const fields = Object.entries(types).map(([name, field]) => {
    return { name, field, protoName: name.replace(/[A-Z]/g, '_$&').toLowerCase() };
  });
  return {
    write(tape, value) {
      const object = tape.object(value);
      for (const { name, field, protoName } of fields) tape.field(name, field, object[name] ?? object[protoName]);
    },
    toJson(object: Record<string, unknown>) {
      const json: Record<string, unknown> = {};
      for (const { name, field } of fields) {
        const value = object[name] || Number.isNaN(object[name]) ? toJson(field, object[name]) : undefined;
        if (value !== undefined) json[name] = value;
      }
      return json;
    },
  };
}
