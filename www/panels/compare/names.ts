/** What the words in a name say about a model, an output or a sample. */
import { LABEL_NAME } from '../shared/array-names.js';
import type { Precision } from './tolerance.js';

/** Each word that names a model. It leans above 0 if it sounds like a candidate's, and below for a reference's. */
const MODEL_WORDS: [word: RegExp, leaning: number, precision?: Precision][] = [
  [/^(ref|reference|orig|original|base|baseline|expected|gold|golden|teacher|before|unquanti[sz]ed)$/, -4],
  [/^((fp?|float)64|double)$/, -3, 'float64'],
  [/^((fp?|float)32|float|fp)$/, -2, 'float32'],
  [/^(torch|pytorch|pt|tf|tensorflow|keras|jax|cpu|eager)$/, -1],
  [/^(onnx|ort|onnxruntime|tflite|litert|trt|tensorrt|coreml|openvino|gpu|cuda|npu|edgetpu|compiled)$/, 1],
  [/^(port|ported|cand|candidate|actual|student|after|converted|optimi[sz]ed|pruned|dequanti[sz]ed)$/, 1],
  [/^((fp?|float)16|half|tf32|amp)$/, 1, 'float16'],
  [/^(bf|bfloat)16$/, 1, 'bfloat16'],
  [/^u?int16$/, 1, 'int16'],
  [/^(q?u?int8|[qiu]8|w8a\d+|quant|quanti[sz]ed|ptq|qat|qdq)$/, 2, 'int8'],
  [/^((fp?|float)8|e[45]m[23](fn)?)$/, 2, 'float8'],
  [/^(u?int4|q4|nf4|fp4|w4a\d+|gptq|awq)$/, 3, 'int4'],
];

/** These say how an array is stored, and not which output it is. */
const STORAGE_WORDS = /(^|_)(int_repr|arr_0|(de)?quantize_?linear_output|(q|values?|data|raw)$)/g;
const PARAMETER = '(?:q_)?(?:per_channel_)?(?:quantization_(?:parameters_)?)?(scales?|zero_?points?|zps?)';
const PARAMETER_LAST = new RegExp(`^(?:(.*?)_)??${PARAMETER}$`);
const PARAMETER_FIRST = new RegExp(`^${PARAMETER}_(.*)$`);
const AXIS = /^(?:(.*?)_)??(?:q_)?(?:per_channel_)?(?:axis|quantized_dimension)$/;
const PAIR = /^(?:(.*)_)?quantization$/;

/** The name of an array that has none. */
export const UNNAMED = 'output';

export const SCORES_NAME = /logit|prob|score|softmax|sigmoid|class|(^|[^a-z])cls/i;
export const NOT_SCORES_NAME =
  /embed|feat|hidden|latent|box|recon|pool|keypoint|landmark|attention|(^|[^a-z])(emb|attn)/i;

/** The last part of a path, without a NumPy extension. */
export const stem = (path: string): string => path.replace(/\/$|\.np[yz]$/i, '').replace(/^.*\//, '');

export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.split(/[^\p{L}\p{N}]+/u).filter(Boolean);
}

const meaningOf = (word: string) => MODEL_WORDS.find(([pattern]) => pattern.test(word.toLowerCase()));

/** Above 0 for a name that sounds like a candidate's, and below for a reference's. */
export const leaning = (name: string): number =>
  wordsOf(name).reduce((sum, word) => sum + (meaningOf(word)?.[1] ?? 0), 0);

/** The precisions that one name speaks of and the other does not. */
export function precisionsApart(a: string, b: string): Precision[] {
  const rest = wordsOf(b);
  const own: string[] = [];
  for (const word of wordsOf(a)) {
    if (rest.includes(word)) rest.splice(rest.indexOf(word), 1);
    else own.push(word);
  }
  return [...own, ...rest].flatMap((word) => meaningOf(word)?.[2] ?? []);
}

/** Takes "logits_int8" apart into the model "int8" and the rest, "logits". */
export function splitModel(name: string): { model: string; rest: string } {
  const parts = name.split(/(?=[_\-. ])/).map((text) => ({ text, word: text.replace(/^[_\-. ]/, '') }));
  const model = parts.filter(({ word }) => meaningOf(word)).map(({ word }) => word);
  const rest = parts.filter(({ word }) => !meaningOf(word)).map(({ text }) => text);
  return { model: model.join('_'), rest: rest.join('').replace(/^[_\-. ]/, '') };
}

/** The same for "logits", "Logits:0", "logits_quantized" and "logits/int_repr". */
export function plainName(name: string): string {
  const words = wordsOf(name.replace(/:0$/, '')).filter((word) => !meaningOf(word));
  return words.join('_').replace(STORAGE_WORDS, '').replace(/^_/, '');
}

export interface Parameter {
  /** A `pair` is TFLite's `quantization`: a scale and a zero point. */
  kind: 'scale' | 'zeroPoint' | 'axis' | 'pair';
  /** The plain name of the array that it is for, or empty. */
  owner: string;
}

/** What an array is, if it is named as a parameter of quantisation. */
export function parameterOf(name: string): Parameter | undefined {
  const text = wordsOf(name.replace(/:0(?=$|\D)/, '')).join('_');
  const made = (kind: Parameter['kind'], owner = '') => ({ kind, owner: plainName(owner) });
  const kindOf = (word: string) => (word.startsWith('scale') ? 'scale' : 'zeroPoint');
  const last = PARAMETER_LAST.exec(text);
  if (last) return made(kindOf(last[2]), last[1]);
  const first = PARAMETER_FIRST.exec(text);
  if (first) return made(kindOf(first[1]), first[2]);
  const axis = AXIS.exec(text);
  if (axis) return made('axis', axis[1]);
  const pair = PAIR.exec(text);
  return pair ? made('pair', pair[1]) : undefined;
}

export const isLabelName = (name: string): boolean =>
  LABEL_NAME.test(name) && !/pred/i.test(name) && !SCORES_NAME.test(name.replace(/class/i, ''));

/** A name without its digits. */
export const templateOf = (name: string): string => name.replace(/\d+/g, '#');

/** The number in each name, if they are alike but for one number that tells them all apart. */
export function numbersOf(names: readonly string[]): number[] | undefined {
  if (new Set(names.map(templateOf)).size !== 1) return undefined;
  const rows = names.map((name) => (name.match(/\d+/g) ?? []).map(Number));
  const columns = rows[0].map((_, column) => rows.map((row) => row[column]));
  const varying = names.length === 1 ? columns.slice(-1) : columns.filter((column) => new Set(column).size > 1);
  return varying.length === 1 && new Set(varying[0]).size === names.length ? varying[0] : undefined;
}

/** The first few of a list that may be long. */
export function someOf(names: readonly string[]): string {
  return (
    names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${(names.length - 3).toLocaleString('en-US')} more` : '')
  );
}
