/** Remembers the result for the most recent key, which is enough for a panel that asks again on every change. */
export class Recent<Value> {
  private entry: { key: readonly unknown[]; value: Value } | undefined;

  /** A failure is not remembered. */
  async get(key: readonly unknown[], compute: () => Value | Promise<Value>): Promise<Value> {
    if (this.entry && isSameKey(this.entry.key, key)) return this.entry.value;
    // The old value may be large, so it goes before the new one is made.
    this.entry = undefined;
    const value = await compute();
    this.entry = { key, value };
    return value;
  }
}

export function isSameKey(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, i) => Object.is(item, b[i]));
}
