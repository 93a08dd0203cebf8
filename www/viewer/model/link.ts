/** What the pointer is on. It changes too often to be part of the view, and reaches the charts directly. */
export class Link extends EventTarget {
  /** The ids of the highlighted runs. */
  runs: ReadonlySet<string> = new Set();
  /** The cursor's place on the x axis of the charts with this scale, and the chart that has the pointer. */
  cursor: { x: number; scale: string; source: object } | undefined;

  highlight(runs: readonly { id: string }[] = []): void {
    if (runs.length === this.runs.size && runs.every(({ id }) => this.runs.has(id))) return;
    this.runs = new Set(runs.map(({ id }) => id));
    this.dispatchEvent(new Event('highlight'));
  }

  moveCursor(cursor: Link['cursor']): void {
    this.cursor = cursor;
    this.dispatchEvent(new Event('cursor'));
  }

  includes(runs: readonly { id: string }[]): boolean {
    return runs.some(({ id }) => this.runs.has(id));
  }
}
