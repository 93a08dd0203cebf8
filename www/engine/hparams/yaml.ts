/**
 * Reads the YAML that PyYAML and OmegaConf write, as one document of plain data. A full library costs 13 KB of the
 * download budget.
 *
 * What one of Python's tags wraps goes through `unpickle`. A tag that wraps nothing, such as
 * `!!python/name:torch.nn.ReLU ''`, gives its name. An alias gives the very object of its anchor, or null from inside it.
 */
import { unpickle } from './pickled.js';

/** Where a value stands: after a dash, before or after a colon, in a `?` entry, or between brackets. */
type Place = 'item' | 'key' | 'value' | 'explicit' | 'flow';

const MAX_DEPTH = 200;

const BLANK = /(?:\s+|#.*)*/y;
const MARKER = /(?<=^|\n)(?:---|\.\.\.)(?!\S)/y;
const PROPERTY = /[&!][^\s,[\]{}]*/y;
const QUOTED = /'[^']*(?:''[^']*)*'|"[^"\\]*(?:\\[^][^"\\]*)*"/y;
/** One line of a scalar without quotes. In a flow collection, its punctuation ends the scalar too. */
const PLAIN = /(?:[^\s:]|:(?=\S)|[ \t]+(?![\s#]|:(?!\S)|$))+/y;
const FLOW_PLAIN = /(?:[^\s:,[\]{}]|:(?=[^\s,[\]{}])|[ \t]+(?![\s#,[\]{}]|:(?!\S)|$))+/y;
const COLON = /[ \t]*:(?!\S)/y;
const ESCAPE = /\\(?:x(\w\w)|u(\w{4})|U(\w{8})|\n\s*|(.))|(?<![ \t])[ \t]*\n\s*|(?<=\\[ \t])[ \t]*\n\s*/g;
const [ESCAPES, ESCAPED] = ['0abtnvfreN_LP', '\0\x07\b\t\n\v\f\r\x1b\x85\xa0\u2028\u2029'];

/** One line break is a space; of several, the first is dropped. */
const fold = (space: string) => space.replace(/[^\n]/g, '').slice(1) || ' ';

function unquote(quoted: string, fail: (what: string) => never): string {
  const text = quoted.slice(1, -1);
  if (quoted[0] === "'")
    return text.replace(/\s+/g, (space) => (space.includes('\n') ? fold(space) : space)).replaceAll("''", "'");
  return text.replace(ESCAPE, (whole, x?: string, u?: string, wide?: string, letter?: string) => {
    if (letter) return ESCAPED[ESCAPES.indexOf(letter)] ?? letter;
    const code = x ?? u ?? wide;
    if (code && !(Number(`0x${code}`) <= 0x10ffff)) fail(`"${whole}" is not a valid escape`);
    return code ? String.fromCodePoint(parseInt(code, 16)) : whole[0] === '\\' ? '' : fold(whole);
  });
}

/** YAML 1.2's core schema, in which `1e-3` is a number, as it is to OmegaConf. */
function resolve(text: string): unknown {
  if (/^(~|null|Null|NULL|)$/.test(text)) return null;
  if (/^(true|True|TRUE|false|False|FALSE)$/.test(text)) return /^t/i.test(text);
  if (/^([-+]?\.inf|\.nan)$/i.test(text)) return Number(text.replace(/\.inf/i, 'Infinity'));
  return /^(0x[\da-fA-F]+|[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?)$/.test(text) ? Number(text) : text;
}

function put(map: object, key: unknown, value: unknown): void {
  // Aliases can make a key endless, so only a tuple's own scalars are spelled out.
  const part = (item: unknown) => (item instanceof Object ? '…' : String(item).slice(0, 256));
  const name = Array.isArray(key)
    ? key.slice(0, 16).map(part).join()
    : typeof key === 'string'
      ? key.slice(0, 4096)
      : part(key);
  Object.defineProperty(map, name, { value, enumerable: true, configurable: true });
}

export function parseYaml(source: string): unknown {
  const text = source.replace(/\r\n?/g, '\n');
  const anchors = new Map<string, unknown>();
  let [at, depth, lineStart, scanned] = [0, 0, 0, 0];

  function fail(what: string): never {
    throw new Error(`line ${text.slice(0, at).split('\n').length}: ${what}`);
  }
  function peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = at;
    return pattern.exec(text)?.[0];
  }
  function take(pattern: RegExp): string | undefined {
    const found = peek(pattern);
    at += found?.length ?? 0;
    return found;
  }
  /** Goes to the next token, and returns its column, or -1 at the end of the document. */
  function next(): number {
    take(BLANK);
    for (; scanned < at; scanned++) if (text[scanned] === '\n') lineStart = scanned + 1;
    return at < text.length && !peek(MARKER) ? at - lineStart : -1;
  }

  function atKey(): boolean {
    const start = at;
    take(/(?:[&!]\S* +)*/y);
    const found = !peek(/[[{]/y) && (take(QUOTED) ?? take(PLAIN)) !== undefined && peek(COLON) !== undefined;
    at = start;
    return found || peek(/\?(?!\S)/y) !== undefined;
  }

  function sequence(indent: number): unknown[] {
    const items = [];
    while (next() === indent && take(/-(?!\S)/y)) items.push(node(indent, 'item'));
    return items;
  }

  function mapping(indent: number): object {
    const map = {};
    while (next() === indent) {
      if (!atKey()) fail('expected a key and a colon');
      if (take(/\?(?!\S)/y)) {
        put(map, node(indent, 'explicit'), next() === indent && take(COLON) ? node(indent, 'explicit') : null);
      } else {
        const key = node(indent, 'key');
        take(COLON);
        put(map, key, node(indent, 'value'));
      }
    }
    return map;
  }

  function flow(opening: string): unknown {
    const [items, map, closing]: [unknown[], object, RegExp] = [[], {}, opening === '[' ? /]/y : /}/y];
    for (next(); !take(closing); next()) {
      take(/\?(?!\S)/y);
      const item = node(-1, 'flow');
      next();
      if (opening === '[') items.push(item);
      else put(map, item, take(/:/y) ? node(-1, 'flow') : null);
      next();
      if (!take(/,/y) && !peek(closing)) fail(`expected "," or "${closing.source}"`);
    }
    return opening === '[' ? items : map;
  }

  function blockScalar(header: string, parent: number): string {
    take(/.*\n?/y);
    const stated = Number(/\d/.exec(header)?.[0]);
    const indent = stated
      ? Math.max(parent, 0) + stated
      : Math.max(parent + 1, peek(/\s*/y)?.split('\n').at(-1)?.length ?? 0);
    const lines = take(new RegExp(`(?: {${indent}}.*\\n?| *\\n)*`, 'y')) ?? '';
    let body = lines.replace(new RegExp(`^ {0,${indent}}`, 'gm'), '');
    if (header[0] === '>')
      body = body.replace(/^(\S.*)(\n+)(?=\S)/gm, (_, line: string, gap: string) => line + fold(gap));
    return header.includes('+') ? body : body.replace(/(?<!\n)\n+$/, header.includes('-') ? '' : '\n');
  }

  function plain(parent: number, place: Place): string {
    const pattern = place === 'flow' ? FLOW_PLAIN : PLAIN;
    let value = take(pattern) ?? '';
    while (place !== 'key') {
      const start = at;
      const gap = take(/[ \t]*\n\s*/y);
      const continues = gap && gap.length - gap.lastIndexOf('\n') - 1 > parent && !peek(/#/y) && !peek(MARKER);
      const more = continues && take(pattern);
      if (!gap || !more) return ((at = start), value);
      value += fold(gap) + more;
    }
    return value;
  }

  function content(parent: number, place: Place, properties: string[]): unknown {
    for (;;) {
      const line = lineStart;
      const column = next();
      if (place !== 'key' && place !== 'flow') {
        const opens = lineStart > line || (place !== 'value' && properties.length === 0);
        // A map's value may be a list whose dashes are in line with its key.
        const least = place === 'item' ? parent + 1 : parent;
        if (opens && column >= Math.max(0, least) && peek(/-(?!\S)/y)) return sequence(column);
        if (column <= parent) return null;
        if (opens && atKey()) return mapping(column);
      }
      const property = take(PROPERTY);
      if (!property) break;
      if (property[0] === '&') anchors.set(property.slice(1), null);
      if (properties.push(property) > 2) fail('a value has more than one anchor or tag');
    }
    const alias = take(/\*[^\s,[\]{}:]*/y)?.slice(1);
    if (alias !== undefined && properties.length > 0) fail('an alias has an anchor or tag');
    if (alias !== undefined) return anchors.has(alias) ? anchors.get(alias) : fail(`*${alias} has no anchor`);
    const opening = take(/[[{]/y);
    if (opening) return flow(opening);
    const header = take(/[|>][-+\d]*/y);
    if (header) return blockScalar(header, parent);
    if (peek(/['"]/y)) return unquote(take(QUOTED) ?? fail('a quote is not closed'), fail);
    const value = plain(parent, place);
    return properties.includes('!!str') ? value : resolve(value);
  }

  /** `parent` is the column of the key or dash that the value belongs to. */
  function node(parent: number, place: Place): unknown {
    if (++depth > MAX_DEPTH) fail(`it is nested more than ${MAX_DEPTH} deep`);
    const properties: string[] = [];
    let value = content(parent, place, properties);
    const [anchor, tag] = ['&', '!'].map((mark) => properties.find((property) => property[0] === mark));
    if (/^!!(int|float|bool|null)$/.test(tag ?? '') && typeof value === 'string') value = resolve(value);
    else if (tag && !/^!!(str|null|binary)$/.test(tag) && (value === '' || value === null))
      value = tag.split(':').at(-1);
    else if (tag && value instanceof Object) value = unpickle(tag, value);
    if (anchor) anchors.set(anchor.slice(1), value);
    depth--;
    return value;
  }

  next();
  take(/(?:%.*\n)*---(?!\S)/y);
  const value = node(-1, 'item');
  next();
  take(/\.\.\./y);
  next();
  return at < text.length ? fail(`unexpected "${peek(/.{0,20}/y)}"`) : value;
}
