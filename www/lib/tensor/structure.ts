/** Nestings of maps and tuples, taken apart into their leaves and put together again. */
import { failure } from '../../base/errors.js';
import { describe, isTensor } from './check.js';

/** Also what stops a structure that contains itself. */
const MAX_DEPTH = 64;
const MAX_NODES = 100_000;

type Key = string | number;
type Container = 'tuple' | 'object' | 'Map';

/** A leaf is its number among the leaves. */
type Node = number | { container: Container; name: string; children: Map<Key, Node> };

/** 'element 3, field "x.pixels"'. A structure that is one bare leaf has no field to name. */
export const located = (place: string, field: string): string => (field ? `${place}, field "${field}"` : place);

function containerOf(value: unknown): Container | undefined {
  if (Array.isArray(value)) return 'tuple';
  if (typeof value !== 'object' || isTensor(value) || ArrayBuffer.isView(value)) return undefined;
  const tag = Object.prototype.toString.call(value);
  if (tag === '[object Object]') return 'object';
  return tag === '[object Map]' ? 'Map' : undefined;
}

function keysOf(value: unknown, container: Container): Iterable<Key> {
  return container === 'object' ? Object.keys(value as object) : (value as Map<Key, unknown>).keys();
}

function childOf(value: unknown, container: Container, key: Key): unknown {
  return container === 'Map' ? (value as Map<Key, unknown>).get(key) : (value as Record<Key, unknown>)[key];
}

function childName(parent: string, container: Container, key: Key): string {
  if (container === 'tuple') return `${parent}[${key}]`;
  return parent ? `${parent}.${String(key)}` : String(key);
}

export class Structure {
  /** The example's leaves, with names such as "y[0].weights". */
  readonly leaves: { name: string; value: unknown }[] = [];
  private readonly root: Node;

  constructor(example: unknown, place: string) {
    let nodes = 0;
    const visit = (value: unknown, name: string, depth: number): Node => {
      nodes += 1;
      if (depth > MAX_DEPTH || nodes > MAX_NODES) {
        const limits = `at most ${MAX_DEPTH} levels and ${MAX_NODES} parts, and no cycle`;
        throw failure('ValueError', 'TOO_LARGE', `${place} is too large a structure; expected ${limits}`);
      }
      const container = containerOf(value);
      if (!container) {
        this.leaves.push({ name, value });
        return this.leaves.length - 1;
      }
      const children = new Map<Key, Node>();
      for (const key of keysOf(value, container)) {
        children.set(key, visit(childOf(value, container, key), childName(name, container, key), depth + 1));
      }
      return { container, name, children };
    };
    this.root = visit(example, '', 0);
  }

  /** The same nesting around other leaves. */
  build(leaf: (index: number) => unknown, node = this.root): unknown {
    if (typeof node === 'number') return leaf(node);
    const entries = Array.from(node.children, ([key, child]) => [key, this.build(leaf, child)] as const);
    if (node.container === 'tuple') return entries.map(([, child]) => child);
    return node.container === 'Map' ? new Map(entries) : Object.fromEntries(entries);
  }

  /** The leaves of `value`, matching maps by key. Where its nesting differs, throws what `mismatch` makes. */
  flatten(value: unknown, mismatch: (field: string, found: string, expected: string) => Error): unknown[] {
    const leaves: unknown[] = [];
    const visit = (value: unknown, node: Node): void => {
      const container = containerOf(value);
      if (typeof node === 'number') {
        if (container) throw mismatch(this.leaves[node].name, describe(value), 'has a tensor');
        leaves[node] = value;
        return;
      }
      const { children, name } = node;
      const isTuple = node.container === 'tuple';
      const fits = isTuple ? Array.isArray(value) && value.length === children.size : container !== 'tuple';
      if (!container || !fits) {
        throw mismatch(name, describe(value), isTuple ? `has a list of ${children.size}` : 'has a map');
      }
      const keys = new Set(keysOf(value, container));
      for (const [key, child] of children) {
        if (!keys.has(key)) throw mismatch(childName(name, container, key), 'missing', 'has it');
        keys.delete(key);
        visit(childOf(value, container, key), child);
      }
      if (keys.size > 0) {
        const [extra] = keys;
        throw mismatch(childName(name, container, extra), 'unexpected', 'lacks it');
      }
    };
    visit(value, this.root);
    return leaves;
  }
}
