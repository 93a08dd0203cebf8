/** Lays a graph out from top to bottom, one scope at a time: to those around it, an open scope is a large box. */
import { count } from '../../base/format.js';
import type { Item, Link, ModelGraph, Scope } from '../../lib/graph.js';
import {
  type Box,
  HEADER_HEIGHT,
  type Picture,
  type Point,
  shortened,
  SMALL_SIZE,
  TITLE_SIZE,
  widthOf,
} from './boxes.js';
import { Graph, layout } from './dagre.js';

const PADDING = 14;
/** Of the stubs for what comes in, and again for what goes out. */
const MAX_STUBS = 12;
/** The layout's time grows faster than the ranks that a scope's edges pass, in all. */
const MAX_SPANS = 900;

interface Part {
  key: string;
  box: Box;
  inner?: Picture;
}

function subtitleOf({ isScope, class: kind, size }: Item): string {
  return shortened(kind || (isScope ? count(size, 'operation') : ''));
}

function partOf(item: Item, inner: Picture | undefined): Part {
  const [title, subtitle] = [shortened(item.label), subtitleOf(item)];
  const [titleWidth, subtitleWidth] = [widthOf(title, TITLE_SIZE), widthOf(subtitle, SMALL_SIZE)];
  const box = { item, title, subtitle, x: 0, y: 0 };
  const key = String(item.id);
  if (inner) {
    const width = Math.max(inner.width + 2 * PADDING, titleWidth + subtitleWidth + 52);
    return { key, inner, box: { ...box, role: 'open', width, height: HEADER_HEIGHT + inner.height + PADDING } };
  }
  const width = Math.max(48, titleWidth, subtitleWidth) + (item.isScope ? 48 : 24);
  return { key, box: { ...box, role: item.isScope ? 'closed' : 'node', width, height: subtitle ? 40 : 28 } };
}

function stubOf(item: Item, side: 'from' | 'to'): Part {
  const title = `${side} ${shortened(item.label)}`;
  const size = { width: widthOf(title, SMALL_SIZE) + 16, height: 20 };
  return { key: `${side} ${item.id}`, box: { item, role: 'stub', title, subtitle: '', x: 0, y: 0, ...size } };
}

type Joint = Link & { ends: [Part, Part] };

/** The links that are drawn, between parts. `stubs` gains those that they need. */
function jointsOf({ links, outside }: Scope, parts: Map<number, Part>, stubs: Map<string, Part>): Joint[] {
  const beyond = new Map(outside.map((item) => [item.id, item]));
  const counts = { from: 0, to: 0 };
  function end(id: number, side: 'from' | 'to'): Part | undefined {
    const item = beyond.get(id);
    if (!item) return parts.get(id);
    const stub = stubOf(item, side);
    if (!stubs.has(stub.key) && counts[side]++ < MAX_STUBS) stubs.set(stub.key, stub);
    return stubs.get(stub.key);
  }
  return links.flatMap((link) => {
    const [from, to] = [end(link.from, 'from'), end(link.to, 'to')];
    return from && to ? { ...link, ends: [from, to] } : [];
  });
}

/** The shortest edges, as far as there is time for them. The parts are in the order of the flow. */
function affordable(joints: Joint[], parts: Part[]): Joint[] {
  const ranks = new Map<Part, number>();
  for (const part of parts) {
    const above = joints.filter(({ ends }) => ends[1] === part).map(({ ends }) => ranks.get(ends[0]) ?? 0);
    ranks.set(part, 1 + Math.max(0, ...above));
  }
  const spanOf = ({ ends }: Joint) => {
    const [from, to] = ends.map((part) => ranks.get(part));
    return from === undefined || to === undefined ? 1 : Math.max(1, Math.abs(to - from));
  };
  let spans = 0;
  const kept = new Set(
    joints.toSorted((a, b) => spanOf(a) - spanOf(b)).filter((one) => (spans += spanOf(one)) <= MAX_SPANS),
  );
  return joints.filter((joint) => kept.has(joint));
}

function addShifted(picture: Picture, inner: Picture, by: Point): void {
  const shifted = <Placed extends Point>(placed: Placed) => ({ ...placed, x: placed.x + by.x, y: placed.y + by.y });
  for (const box of inner.boxes) picture.boxes.push(shifted(box));
  for (const { label, points, ...ends } of inner.arrows) {
    picture.arrows.push({ ...ends, points: points.map(shifted), label: label && shifted(label) });
  }
  picture.omitted += inner.omitted;
}

/** dagre has one bend at the middle of each row. Beside a tall box, an edge must keep straight for the row's height. */
function besideRows(points: Point[], rowHeights: Map<number, number>): Point[] {
  return points.flatMap(({ x, y }, i) => {
    const height = i > 0 && i < points.length - 1 ? rowHeights.get(y) : undefined;
    if (height === undefined) return { x, y };
    const half = (Math.sign(y - points[i - 1].y) * height) / 2;
    return [
      { x, y: y - half },
      { x, y: y + half },
    ];
  });
}

function arranged(parts: Part[], joints: Joint[]): Picture {
  const placed = new Graph().setGraph({ nodesep: 22, ranksep: 22, edgesep: 14 });
  for (const { key, box } of parts) placed.setNode(key, { width: box.width, height: box.height });
  for (const { ends, label } of joints) {
    const room = { width: label ? widthOf(label, SMALL_SIZE) + 6 : 1, height: label ? 16 : 4 };
    placed.setEdge(ends[0].key, ends[1].key, { ...room, labelpos: 'c' });
  }
  layout(placed);

  const { width, height } = placed.graph();
  const picture: Picture = { width, height, boxes: [], arrows: [], omitted: 0 };
  const rowHeights = new Map<number, number>();
  for (const { key, box, inner } of parts) {
    const { x, y } = placed.node(key);
    rowHeights.set(y, Math.max(box.height, rowHeights.get(y) ?? 0));
    const top = y - box.height / 2;
    picture.boxes.push({ ...box, x: x - box.width / 2, y: top });
    if (inner) addShifted(picture, inner, { x: x - inner.width / 2, y: top + HEADER_HEIGHT });
  }
  for (const { from, to, ends, label: text } of joints) {
    const { points, x, y } = placed.edge(ends[0].key, ends[1].key);
    picture.arrows.push({ from, to, points: besideRows(points, rowHeights), label: text ? { text, x, y } : undefined });
  }
  return picture;
}

export class Layouts {
  /** For each scope, its picture with these scopes open inside it. */
  private readonly known = new Map<number, { inners: (Picture | undefined)[]; scope: Scope; picture: Picture }>();

  constructor(private readonly graph: ModelGraph) {}

  /** Only the scopes in which something has opened or closed are laid out again. */
  picture(open: ReadonlySet<number>, id = 0): Picture {
    const known = this.known.get(id);
    const scope = known?.scope ?? this.graph.scope(id);
    if (!scope) throw new Error(`the graph has no scope ${id}`);
    const inners = scope.children.map((item) =>
      item.isScope && open.has(item.id) ? this.picture(open, item.id) : undefined,
    );
    if (known?.inners.every((inner, i) => inner === inners[i])) return known.picture;

    const parts = new Map(scope.children.map((item, i) => [item.id, partOf(item, inners[i])]));
    const stubs = new Map<string, Part>();
    const joints = affordable(jointsOf(scope, parts, stubs), [...parts.values()]);
    const used = [...stubs.values()].filter((stub) => joints.some(({ ends }) => ends.includes(stub)));
    const picture = arranged([...parts.values(), ...used], joints);
    picture.omitted += scope.links.length - joints.length;
    this.known.set(id, { inners, scope, picture });
    return picture;
  }
}
