/** What YAML's scalars and tags stand for: what they do in PyYAML, as plain data. Nothing in a file is run. */
import { FAILSAFE_SCHEMA, Type } from 'js-yaml';
import { unpickle } from './pickled.js';

const STANDARD = 'tag:yaml.org,2002:';

const inBase = (base: number) => (digits: string) => parseInt(digits.replace(/^0[bx]/, ''), base);
const inBase60 = (digits: string) => digits.split(':').reduce((sum, part) => 60 * sum + Number(part), 0);

/** PyYAML's spellings of a number, each with the value of its digits. */
const NUMBERS: [RegExp, (digits: string) => number][] = [
  [/^[-+]?(0|[1-9][\d_]*)$/, Number],
  [/^[-+]?0b[01_]+$/, inBase(2)],
  [/^[-+]?0[0-7_]+$/, inBase(8)],
  [/^[-+]?0x[\da-fA-F_]+$/, inBase(16)],
  [/^[-+]?[1-9][\d_]*(:[0-5]?\d)+$/, inBase60],
  [/^[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*$/, inBase60],
  [/^([-+]?\d[\d_]*\.|\.\d)[\d_]*$/, Number],
  // PyYAML wants both a point and a signed exponent, but to OmegaConf and to people `1e-3` is a number.
  [/^([-+]?\d[\d_]*(\.[\d_]*)?|\.\d[\d_]*)[eE][-+]?\d+$/, Number],
  [/^[-+]?\.(inf|Inf|INF)$/, () => Infinity],
  [/^\.(nan|NaN|NAN)$/, () => NaN],
];

/** PyYAML writes a commit such as `12e4567` without quotes, and nobody writes a number so. */
const HASH = /^(?=.{7})(?![1-9]\d{0,2}0*e\d\d?$)\d+e\d+$/i;

/** A scalar without quotes. A date stays text, as JSON has no dates. */
function plainScalar(text: string): unknown {
  if (/^(~|null|Null|NULL|)$/.test(text)) return null;
  if (/^(true|True|TRUE|yes|Yes|YES|on|On|ON)$/.test(text)) return true;
  if (/^(false|False|FALSE|no|No|NO|off|Off|OFF)$/.test(text)) return false;
  const valueOf = NUMBERS.find(([spelling]) => spelling.test(text))?.[1];
  if (!valueOf || HASH.test(text)) return text;
  const size = valueOf(text.replace(/^[-+]|_/g, ''));
  return text.startsWith('-') ? -size : size;
}

/** A tag that wraps nothing, such as `!!python/name:torch.nn.ReLU ''`, gives its name. */
function taggedScalar(text: string, tag: string): unknown {
  if (/^!!(int|float|bool|null)$/.test(tag)) return plainScalar(text);
  return text === '' && tag !== '!!binary' ? tag.split(':').at(-1) : text;
}

function anyTag<Content>(kind: Type['kind'] & string, construct: (content: Content, tag: string) => unknown): Type {
  return new Type('', {
    kind,
    multi: true,
    construct: (content: Content, tag = '') => construct(content, tag.replace(STANDARD, '!!')),
  });
}

export function pyyamlSchema() {
  return FAILSAFE_SCHEMA.extend({
    implicit: [
      new Type(`${STANDARD}merge`, { kind: 'scalar', resolve: (text) => text === '<<' }),
      new Type('!plain', { kind: 'scalar', construct: plainScalar }),
    ],
    explicit: [
      anyTag('scalar', (text: string | null, tag) => taggedScalar(text ?? '', tag)),
      anyTag('sequence', (items: unknown[], tag) => unpickle(tag, items)),
      anyTag('mapping', (map: object, tag) => unpickle(tag, map)),
    ],
  });
}
