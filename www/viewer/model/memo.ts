/** Remembers the latest call, and answers from it while the arguments are the same objects. */
export function memo<Args extends unknown[], Result>(compute: (...args: Args) => Result): (...args: Args) => Result {
  let last: { args: Args; result: Result } | undefined;
  return (...args) => {
    if (!last?.args.every((arg, i) => Object.is(arg, args[i]))) last = { args, result: compute(...args) };
    return last.result;
  };
}

/** The earlier value if the two are equal, so that what was derived from it stands. */
export function unlessEqual<Value>(earlier: Value | undefined, next: Value): Value {
  if (earlier === undefined || earlier === next) return next;
  return JSON.stringify(earlier) === JSON.stringify(next) ? earlier : next;
}
