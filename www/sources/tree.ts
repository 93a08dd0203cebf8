/**
 * A folder and all below it, remembered between listings, so that a poll looks only where a change is likely.
 * It uses no change events, which network file systems do not send. `docs/formats.md` states the delays.
 */
import { groupBy, inParallel } from '../base/collections.js';
import { messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import { type Bulk, bulkKindOf, leftOut, noteOn } from './bulk.js';
import { type Entry, isIgnoredFolder, isSameFile, type Listing, MAX_FOLDER_DEPTH } from './origin.js';
import { Rota } from './rota.js';

export interface Folder {
  /** Where it really is, if the platform reveals links. */
  place?: string;
  /** Its times, if the platform has them. */
  stamp?: string;
  /** Whether any later change to its names is sure to change the stamp. */
  isExact?: boolean;
  children(): Promise<Child[]>;
}

/** What a name leads to. Nothing if it is gone, or neither a file nor a folder. */
export type Sight = { entry: Entry } | { folder: Folder } | { problem: Problem } | undefined;

export interface Child {
  name: string;
  /** As far as is known without a look. */
  isFolder: boolean;
  look(path: string): Promise<Sight>;
}

/** By name. */
type Nodes = Map<string, Node>;

interface BulkHere extends Bulk<Child> {
  /** Missing while the files are only counted. */
  nodes?: Nodes;
  /** Whether `nodes` are still those of the folder's earlier names. */
  isBehind: boolean;
}

/** A folder's names as they were last read. */
interface Contents {
  folder: Folder;
  readAt: number;
  size: number;
  /** Of what is no bulk. */
  nodes: Nodes;
  bulks: BulkHere[];
}

interface Node {
  path: string;
  parent: Node | undefined;
  child: Child;
  rota: Rota;
  turn: number;
  /** Until then, every poll looks at it. */
  activeUntil: number;
  entry?: Entry;
  problem?: Problem;
  contents?: Contents;
}

/** What has changed is likely to change again within this time. */
const ACTIVE_MS = 5 * 60_000;
/** With no more files and folders than this, every poll looks at all of them. */
const FEW = 200;
const LOOKS_AT_ONCE = 32;
/** A folder that shows no sign of a change rests this many times as long between reads. */
const IDLE_REST = 10;
/** A link with no extension may lead to a folder. */
const LIKELY_NAME = /tfevents|\.([ct]sv|jsonl?|ndjson|parquet|ya?ml|wandb|db|db-wal|log|out)$|^[^.]*$/i;

const prefixOf = ({ path }: Node) => path && `${path}/`;
const lineOf = (node: Node | undefined): Node[] => (node ? [node, ...lineOf(node.parent)] : []);

function collectBelow({ contents }: Node, into: Node[]): Node[] {
  for (const { nodes } of contents ? [contents, ...contents.bulks] : []) {
    for (const node of nodes?.values() ?? []) {
      into.push(node);
      if (node.contents) collectBelow(node, into);
    }
  }
  return into;
}

function leadsBack({ parent }: Node, { place }: Folder): boolean {
  const above = lineOf(parent);
  if (place !== undefined) return above.some(({ contents }) => contents?.folder.place === place);
  if (above.length <= MAX_FOLDER_DEPTH) return false;
  throw new Error(`it is over ${MAX_FOLDER_DEPTH} folders deep; is it a link loop?`);
}

export class Tree {
  /** Apart, so that a great many other files do not delay the folders and logs. */
  private readonly likely = new Rota();
  private readonly unlikely = new Rota();
  private readonly root = this.nodeFor({ name: '', isFolder: true, look: () => Promise.resolve(undefined) });
  /** All below the root. Missing once names have come or gone. */
  private nodes: Node[] | undefined;
  /** Those that are yet to have their first look. */
  private unseen: Node[] = [];
  private hasUnsettledBulk = false;
  private counted: BulkHere[] = [];
  private listing: Listing | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private now = performance.now();
  private isFirst = true;

  /** Between the polls that read it, a folder rests `restMs` for each of its names. That bounds the share of a core. */
  constructor(private readonly restMs: number) {}

  /** The same object until something changes. Unless `isPoll`, it finds every change. It fails if `top` cannot be read. */
  list(top: Folder, isPoll: boolean): Promise<Listing> {
    const listed = this.queue.then(() => this.update(top, isPoll));
    this.queue = Promise.allSettled([listed]);
    return listed;
  }

  private async update(top: Folder, isPoll: boolean): Promise<Listing> {
    const elapsedMs = performance.now() - this.now;
    const known = this.nodes ?? [];
    this.now += elapsedMs;
    this.activate(this.root);
    await this.enter(this.root, top, isPoll);
    let due = isPoll && known.length > FEW ? this.dueAfter(elapsedMs, known) : known;
    do {
      await inParallel(due, LOOKS_AT_ONCE, (node) => this.lookAt(node, isPoll));
      if (this.unseen.length === 0 && this.hasUnsettledBulk) this.settleBulk();
      due = this.unseen.splice(0);
    } while (due.length > 0);
    this.isFirst = false;
    this.nodes ??= collectBelow(this.root, []);
    this.listing ??= this.gather(this.nodes);
    return this.listing;
  }

  private dueAfter(elapsedMs: number, nodes: Node[]): Node[] {
    const likely = nodes.reduce((count, { rota }) => count + Number(rota === this.likely), 0);
    this.likely.advance(elapsedMs, likely);
    this.unlikely.advance(elapsedMs, nodes.length - likely);
    return nodes.filter(({ activeUntil, rota, turn }) => activeUntil > this.now || rota.isDue(turn));
  }

  private gather(nodes: Node[]): Listing {
    const listing: Listing = { entries: [], problems: this.counted.map(noteOn) };
    for (const { entry, problem } of nodes) {
      if (entry) listing.entries.push(entry);
      if (problem) listing.problems.push(problem);
    }
    listing.problems.sort((a, b) => (a.file < b.file ? -1 : 1));
    return listing;
  }

  private async lookAt(node: Node, isPoll: boolean): Promise<void> {
    const { child, path } = node;
    try {
      const sight = await child.look(path);
      if (!sight || !('folder' in sight)) return this.record(node, sight ?? {});
      if (isIgnoredFolder(child.name)) return this.record(node, {});
      if (!leadsBack(node, sight.folder)) return await this.enter(node, sight.folder, isPoll);
      this.record(node, { problem: { kind: 'skipped', file: path, message: 'it links to a folder above it' } });
    } catch (error) {
      // This is how a browser says that it has been deleted since its folder was read.
      if ((error as Error).name === 'NotFoundError' && !this.isFirst) return this.record(node, {});
      this.record(node, { problem: { kind: 'error', file: path, message: `it cannot be read: ${messageOf(error)}` } });
    }
  }

  /** For anything but a folder that can be read. */
  private record(node: Node, { entry, problem }: Pick<Node, 'entry' | 'problem'>): void {
    const before = node.entry;
    const isSame = before && entry ? isSameFile(before, entry) : before === entry;
    if (isSame && problem?.message === node.problem?.message && !node.contents) return;
    if (node.contents) this.noteNewNames(node);
    this.listing = undefined;
    Object.assign(node, { entry, problem, contents: undefined });
    const isYoung = !this.isFirst || Date.now() - (entry?.modified ?? 0) < ACTIVE_MS;
    if (before || (isYoung && node.rota === this.likely)) this.activate(node);
  }

  /** With the folders above it, since a new run or file most often appears beside a live one. */
  private activate(node: Node): void {
    for (const one of lineOf(node)) one.activeUntil = this.now + ACTIVE_MS;
  }

  private noteNewNames(folder: Node): void {
    this.nodes = undefined;
    this.listing = undefined;
    this.hasUnsettledBulk = true;
    if (!this.isFirst) this.activate(folder);
  }

  /** Reads the folder's names, if they may have changed. */
  private async enter(node: Node, folder: Folder, isPoll: boolean): Promise<void> {
    const known = node.contents?.folder.place === folder.place ? node.contents : undefined;
    if (known && known.folder.stamp !== folder.stamp) this.activate(node);
    if (known && !this.shouldRead(node, known, folder, isPoll)) return;

    const children = await folder.children();
    const kinds = groupBy(children, ({ name, isFolder }) => (isFolder ? undefined : bulkKindOf(name, prefixOf(node))));
    const bulks = [...kinds].flatMap(([kind, files]) => {
      const earlier = known?.bulks.find((bulk) => bulk.kind === kind);
      if (kind && earlier?.files.length !== files.length) this.noteNewNames(node);
      return kind ? { kind, prefix: prefixOf(node), files, nodes: earlier?.nodes, isBehind: true } : [];
    });
    if (known?.size !== children.length) this.noteNewNames(node);
    this.hasUnsettledBulk ||= bulks.length > 0;
    const nodes = this.adopt(node, kinds.get(undefined) ?? [], known?.nodes);
    const contents = { folder, readAt: this.now, size: children.length, nodes, bulks };
    Object.assign(node, { contents, entry: undefined, problem: undefined });
  }

  private shouldRead(node: Node, known: Contents, folder: Folder, isPoll: boolean): boolean {
    const isSame = known.folder.stamp === folder.stamp;
    if (isSame && known.folder.isExact) return false;
    if (!isPoll) return true;
    const hasRestedFor = (names: number) => this.now - known.readAt >= names * this.restMs;
    if (!isSame || folder.isExact || node.activeUntil > this.now) return hasRestedFor(known.size);
    // A data set may be in a thousand folders, which then share one allowance.
    const isCrowded = known.bulks.some(({ files, nodes }) => !nodes && files.length > FEW);
    const names = isCrowded ? this.counted.reduce((sum, { files }) => sum + files.length, 0) : known.size;
    return hasRestedFor(IDLE_REST * names);
  }

  /** A node for each child: its earlier one, or a new one that waits for its first look. */
  private adopt(parent: Node, children: readonly Child[], earlier: Nodes | undefined): Nodes {
    const nodes: Nodes = new Map();
    const waiting = this.unseen.length;
    for (const child of children) {
      const known = earlier?.get(child.name);
      const node = known ?? this.nodeFor(child, parent);
      if (!known) this.unseen.push(node);
      node.child = child;
      nodes.set(child.name, node);
    }
    if (this.unseen.length > waiting) this.noteNewNames(parent);
    return nodes;
  }

  private nodeFor(child: Child, parent?: Node): Node {
    const rota = child.isFolder || LIKELY_NAME.test(child.name) ? this.likely : this.unlikely;
    const path = parent ? prefixOf(parent) + child.name : '';
    return { path, parent, child, rota, turn: rota.join(), activeUntil: 0 };
  }

  /** Decides which bulk is listed. That takes the counts of all folders, so it comes after they are read. */
  private settleBulk(): void {
    const folders = [this.root, ...(this.nodes ?? collectBelow(this.root, []))].filter(({ contents }) => contents);
    const counted = leftOut(folders.flatMap(({ contents }) => contents?.bulks ?? []));
    for (const folder of folders) {
      for (const bulk of folder.contents?.bulks ?? []) {
        if (counted.has(bulk)) bulk.nodes = undefined;
        else if (bulk.isBehind || !bulk.nodes) bulk.nodes = this.adopt(folder, bulk.files, bulk.nodes);
        bulk.isBehind = false;
      }
    }
    this.counted = [...counted];
    this.hasUnsettledBulk = false;
  }
}
