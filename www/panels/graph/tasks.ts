/** Everything that the Graph panel shows. The latest graph is kept, with the layouts of its scopes. */
import { fromPlainError, toPlainError } from '../../base/messages.js';
import { type Details, type Item, type ModelGraph, type Outline, readGraph } from '../../lib/graph.js';
import { graphAt } from '../../protocol/graph-paths.js';
import type { TaskContext } from '../../protocol/task.js';
import type { Picture } from './boxes.js';
import { Layouts } from './layout.js';

const MAX_RESULTS = 50;

export interface Choice {
  path: string;
  withPlumbing: boolean;
}

let kept: { key: string; graph: ModelGraph; layouts: Layouts } | undefined;

/** Another task may replace the graph whenever this one waits, so it is only lent. */
async function withGraph<Result>(
  context: TaskContext,
  { path, withPlumbing }: Choice,
  use: (graph: ModelGraph, layouts: Layouts) => Result,
): Promise<Result> {
  const key = JSON.stringify([path, context.version(path), withPlumbing]);
  try {
    const bytes = kept?.key === key ? undefined : await context.read(path);
    if (bytes && kept?.key !== key) {
      kept?.graph.free();
      kept = undefined;
      const graph = readGraph(graphAt(path).form, bytes, withPlumbing);
      kept = { key, graph, layouts: new Layouts(graph) };
    }
  } catch (error) {
    const { run, tag } = graphAt(path);
    const plain = toPlainError(error);
    throw fromPlainError({ ...plain, message: `"${tag}" of run "${run}": ${plain.message}` });
  }
  const { graph, layouts } = kept as NonNullable<typeof kept>;
  return use(graph, layouts);
}

export interface Drawing {
  outline: Outline;
  open: number[];
  picture: Picture;
}

/** Without `open`, the scopes that lead to the model's own modules are open. */
export function draw(context: TaskContext, choice: Choice, open?: number[]): Promise<Drawing> {
  return withGraph(context, choice, (graph, layouts) => {
    const outline = graph.outline();
    return { outline, open: open ?? outline.open, picture: layouts.picture(new Set(open ?? outline.open)) };
  });
}

export function search(context: TaskContext, choice: Choice, text: string): Promise<[first: Item[], count: number]> {
  return withGraph(context, choice, (graph) => graph.search(text, MAX_RESULTS));
}

export type Description = Details & { traced: Uint32Array };

/** Nothing if the graph has no such item. */
export function describe(context: TaskContext, choice: Choice, id: number): Promise<Description | undefined> {
  return withGraph(context, choice, (graph) => {
    const details = graph.details(id);
    return details && { ...details, traced: graph.trace(id) };
  });
}
