/** Lightning's `hparams.yaml`. */
import { failure, messageOf } from '../../base/errors.js';
import type { JsonValue } from '../../protocol/data.js';
import { parseYaml } from './yaml.js';

/** Aliases can make a small file stand for an enormous or endless value. */
const MAX_VALUES = 100_000;
const MAX_TEXT = 8 << 20;
const MAX_DEPTH = 64;

export function parseHparams(bytes: Uint8Array, limit: number): Record<string, JsonValue> {
  let [values, characters] = [0, 0];
  const plain = (value: unknown, depth: number): JsonValue => {
    if (++values > MAX_VALUES) throw new Error(`it has more than ${MAX_VALUES} values`);
    if (typeof value === 'string' && (characters += value.length) > MAX_TEXT)
      throw new Error('it stands for more than 8 MiB of text');
    if (typeof value !== 'object' || value === null) return (value ?? null) as JsonValue;
    if (depth > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} deep`);
    if (Array.isArray(value)) return value.map((item) => plain(item, depth + 1));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [plain(key, 0) as string, plain(item, depth + 1)]),
    );
  };
  try {
    if (bytes.length > limit) throw new Error('it is over the limit of 1 MiB');
    const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
    const hparams = plain(parseYaml(new TextDecoder(encoding).decode(bytes)) ?? {}, 0);
    if (typeof hparams !== 'object' || hparams === null || Array.isArray(hparams)) throw new Error('it is not a map');
    return hparams;
  } catch (error) {
    throw failure('ValueError', 'BAD_YAML', `its hyperparameters cannot be read: ${messageOf(error).split('\n')[0]}`);
  }
}
