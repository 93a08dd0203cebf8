/** Keeps credentials out of hyperparameters, which end up in reports and on sites. */
import type { JsonValue } from '../../protocol/data.js';
import type { Hparams } from './sets.js';

/** `HFToken`, `hf-token` and `hf.token2` all give "hf token". */
function wordsOf(key: string): string {
  const apart = key.replace(/([a-z])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$1$2 ');
  return (apart.toLowerCase().match(/[a-z]+/g) ?? []).join(' ');
}

/** Found anywhere in a key, whether or not its words are written apart. */
const SECRET_PARTS =
  /passw(or)?d|passphrase|secret(?!ar|ion)|credential|authorization|connectionstring|webhook|(api|access|private|license)key/;

const SECRET_WORDS = /\b(pwd?|creds|cookies?|bearer|jwt|netrc)\b|(^|\b(basic|http|proxy|x) )auth$/;

/** Whose key or token is a credential. */
const OWNERS = [
  'access|account|admin|api|app|auth|oauth|bearer|bot|client|login|master|personal|refresh|sas|security|service',
  'session|ssh|subscription|encryption|signing|anthropic|aws|azure|clearml|comet|databricks|discord|gcp|gemini|gh',
  'git|github|gitlab|google|hf|hub|huggingface|hugging ?face|kaggle|mlflow|neptune|openai|slack|telegram|wandb',
  'cohere|deepseek|groq|mistral|openrouter|together',
].join('|');
const OWNED = new RegExp(`\\b(${OWNERS}) ?(token|key|pass|pat|auth)s?( |$)|^(token|key)s? (${OWNERS})$`);
const OWNED_PASS = /^((db|database|ftp|mail|mongo|mysql|postgres|proxy|redis|smtp|user) ?)?pass$/;

/** In a language model's settings, most tokens are pieces of text. Any other key that ends in "token" is a credential. */
const TEXT_TOKENS = [
  'pad|padding|eos|bos|sos|unk|unknown|sep|cls|class|mask|masked|eot|eod|eol|eop|eoi|boi|start|end|stop|begin|blank',
  'special|image|img|video|audio|vision|patch|register|reg|dist|distill|prefix|suffix|middle|fim|prompt|response',
  'delimiter|separator|placeholder|initializer|instance|oov|null|lang|language|task|think|query|global|context',
  'first|last|next|new|per|by|max|min|num|n|single|multi|one|each',
].join('|');
const TEXT_TOKEN = new RegExp(`\\b(${TEXT_TOKENS})\\b`);
/** Such as `<|user|>`, `[CLS]` and `10B`. */
const MARKER_OR_AMOUNT = /^(<.{1,40}>|\[.{1,40}\]|[\d.]{1,6}[kmbt])$/i;

/** A name with one of these words is most often innocent, as `label_key` is, so its value has to look like a credential. */
const DOUBTFUL = /\b(keys?|tokens?|pass|auth)\b/;
/** Long, and with digits among its letters, or all in capitals. The names of columns and metrics are neither. */
const isRandom = (text: string) =>
  /^[\w+/=.-]{16,}$/.test(text) &&
  /[a-z]\d+[a-z]|^[A-Z\d_-]+$|[A-Z]{2}.*\d/.test(text) &&
  !/^[a-z]+[/_][a-z\d/_.]+$/.test(text);

/** For 'token' and 'doubtful', the value decides. */
type Meaning = 'secret' | 'token' | 'doubtful' | 'plain';

function meaningOf(key: string): Meaning {
  const words = wordsOf(key);
  if (words === 'token' || SECRET_PARTS.test(words.replaceAll(' ', ''))) return 'secret';
  if (SECRET_WORDS.test(words) || OWNED.test(words) || OWNED_PASS.test(words)) return 'secret';
  if (/^tokens$|token( value| str| string)?$/.test(words) && !TEXT_TOKEN.test(words)) return 'token';
  return DOUBTFUL.test(words) ? 'doubtful' : 'plain';
}

/** The runs of a sweep have the same keys, and judging them costs more than parsing them. */
const meanings = new Map<string, Meaning>();
const MAX_MEANINGS = 2000;

function namesSecret(key: string, value: JsonValue): boolean {
  const meaning = meanings.get(key) ?? meaningOf(key);
  if (meanings.size >= MAX_MEANINGS) meanings.clear();
  meanings.set(key, meaning);
  if (meaning === 'token') return typeof value === 'string' && !MARKER_OR_AMOUNT.test(value);
  if (meaning === 'doubtful') return typeof value === 'string' && isRandom(value);
  return meaning === 'secret';
}

/** Below such a name, a credential may be called just `key`. Elsewhere that is more likely a column's name. */
const SERVICE = new RegExp(`\\b(${OWNERS})$`);

const HIDDEN = '***';
/** A user and password, or a token, before a URL's host. A password may hold anything but white space. */
const URL_USER = /(?<=:\/\/)(?:[^\s/:@]*:(?!\d+\/)(?:(?!:\/\/)\S){0,512}|[^\s/]{1,512})@/g;
/** `name=` in a URL, a command line or a connection string; `--name `; and `name:` in a header or a printed map. */
const NAME = /(?<![\w.-])(?:(--[\w.-]{1,100})(?:['"],)? +(?!-)|([\w.-]{1,100})['"]? ?(?:=|:(?!\/\/)) ?)/g;
const VALUE = /'[^']*'?|"[^"]*"?|\{[^}]*\}?|\[[^\]]*\]?|(?:(?:Bearer|Basic|token) )?[^\s&;]+/y;
const URL_SECRET = /^(key|sig|auth|code)$|signature$/i;
/** The shapes that some services give their keys. */
const KNOWN_KEY =
  /\b(hf_[A-Za-z\d]{30,}|sk-[\w-]{32,}|gh[opsu]_[A-Za-z\d]{30,}|github_pat_\w{30,}|AKIA[A-Z\d]{16}|xox[abp]-[\w-]{20,})|(?<=hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)\S+/g;

function withoutNamedValues(text: string): string {
  let cleaned = '';
  let done = 0;
  for (const { 0: whole, 1: flag, 2: key, index } of text.matchAll(NAME)) {
    const isInUrl = /[?&]/.test(text.charAt(index - 1));
    const name = flag ?? key;
    if (index < done || !(namesSecret(name, '') || (isInUrl && URL_SECRET.test(name)))) continue;
    VALUE.lastIndex = index + whole.length;
    const value = VALUE.exec(text);
    if (!value) continue;
    cleaned += text.slice(done, value.index) + HIDDEN;
    done = VALUE.lastIndex;
  }
  return cleaned + text.slice(done);
}

function cleanText(text: string): string {
  // Most keys and values are one word, too short to be a service's key.
  if (text.length < 20 && /^[\w./-]*$/.test(text)) return text;
  if (text.includes('PRIVATE KEY-----')) return HIDDEN;
  return withoutNamedValues(text.replace(URL_USER, '')).replace(KNOWN_KEY, HIDDEN);
}

/** Whether the text of a file has a secret's name in it, or a credential. */
export function mentionsSecret(text: string): boolean {
  const quoted = Array.from(text.matchAll(/"([\w. -]{1,100})"/g), ([, name]) => name);
  const named = Array.from(text.matchAll(NAME), ([, flag, key]) => flag ?? key);
  return [...new Set([...quoted, ...named])].some((name) => namesSecret(name, '')) || cleanText(text) !== text;
}

const isSecretName = (name: JsonValue | undefined) =>
  typeof name === 'string' && /^[\w.-]+$/.test(name) && namesSecret(name, '');

/** In a command line and in a pair, a secret's name comes just before it. */
function cleanList(items: JsonValue[], owner: string): JsonValue[] {
  const namesNext = (name: JsonValue | undefined) =>
    isSecretName(name) &&
    ((name as string).startsWith('-') || (items.length === 2 && name !== 'token' && name !== 'tokens'));
  return items.map((item, i) => (namesNext(items[i - 1]) ? HIDDEN : clean(item, owner)));
}

function cleanMap(map: Hparams, owner: string): Hparams {
  // Environment variables are often listed as `{ name, value }`.
  const isNamedSecret = isSecretName(map.name) || isSecretName(map.key);
  const isOfService = SERVICE.test(wordsOf(owner));
  // As in `keys: { openai: ... }`.
  const holdsKeys = /^(key|token)s$/i.test(owner);
  const isSecret = ([key, value]: [string, JsonValue]) =>
    namesSecret(key, value) ||
    (holdsKeys && namesSecret(`${key} key`, value)) ||
    (isNamedSecret && key === 'value') ||
    (isOfService && /^key$/i.test(key));
  const kept = Object.entries(map).filter((entry) => !isSecret(entry));
  return Object.fromEntries(kept.map(([key, value]) => [cleanText(key), clean(value, key)]));
}

/** `owner` is the key that the value lies under. */
function clean(value: JsonValue, owner: string): JsonValue {
  if (typeof value === 'string') return cleanText(value);
  if (typeof value !== 'object' || value === null) return value;
  return Array.isArray(value) ? cleanList(value, owner) : cleanMap(value, owner);
}

/** A copy without the keys that name a secret, at any depth, and without the credentials inside its text. */
export const withoutSecrets = (hparams: Hparams): Hparams => cleanMap(hparams, '');
