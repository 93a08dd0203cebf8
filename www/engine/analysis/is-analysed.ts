/** A request is checked only when it is answered, so any part may be missing or of another type. */
interface Unchecked {
  type: string;
  lines?: unknown;
  options?: { joins?: unknown; x?: unknown } | null;
}

export const hasExpression = (item: unknown): item is { expression: string } =>
  (item as { expression?: unknown } | null)?.expression !== undefined;

/** Whether the store cannot answer it alone. */
export function isAnalysed(request: object): boolean {
  const { type, lines, options } = request as Unchecked;
  const parts: unknown[] = [request, options?.x, lines].flat();
  return /^(explain|importance|spans)$/.test(type) || options?.joins !== undefined || parts.some(hasExpression);
}
