/** `tensorpane inspect` */
import { count } from '../base/format.js';
import type { Problem } from '../base/problem.js';
import { neverAborted } from '../base/signals.js';
import { GRAPH_PLUGINS } from '../panels/graph/definition.js';
import type { Backend } from '../protocol/backend.js';
import { tagsIn } from '../protocol/catalog.js';
import type { JsonValue, TagInfo } from '../protocol/data.js';
import { RECORDS_QUERY } from '../protocol/queries.js';
import type { Attachment } from '../protocol/state.js';
import { describePipeline } from './describe-pipeline.js';
import { type Opened, select, withLogs } from './open.js';
import { type Options, UsageError } from './options.js';
import { describeProblem, printable } from './terminal.js';

interface TagFacts extends TagInfo {
  points?: number;
  superseded?: number;
  minStep?: number;
  maxStep?: number;
}

interface RunSummary {
  name: string;
  hparams: Record<string, JsonValue>;
  /** For a run from a table: what its steps are. */
  stepName?: string;
  tags: TagFacts[];
}

/** What `--json` prints. */
interface Summary {
  runs: RunSummary[];
  files: Pick<Attachment, 'path' | 'kind'>[];
  problems: Problem[];
}

const MAX_TAG_WIDTH = 70;
/** A graph or an embedding is listed as its tag. */
const IN_LOGS: Attachment['kind'][] = ['graph', 'embeddings', 'embedding-part'];

async function describeTag(backend: Backend, run: string, info: TagInfo): Promise<TagFacts> {
  if (info.kind === 'other') return info;
  const request = { type: RECORDS_QUERY[info.kind], run, tag: info.tag };
  const { steps, superseded } = await backend.query(request, neverAborted());
  return {
    ...info,
    points: steps.length,
    superseded: superseded.reduce((a, b) => a + b, 0),
    minStep: steps.reduce((a, b) => Math.min(a, b)),
    maxStep: steps.reduce((a, b) => Math.max(a, b)),
  };
}

async function summarize(opened: Opened, selection: ReturnType<typeof select>): Promise<Summary> {
  const { backend, catalog, attachments, problems } = opened;
  const facts = await backend.query({ type: 'facts', runs: selection.runs }, neverAborted());
  const runs = [];
  for (const [i, name] of selection.runs.entries()) {
    const tags = [];
    for (const info of tagsIn(catalog, name)) {
      if (selection.tags.has(info.tag)) tags.push(await describeTag(backend, name, info));
    }
    runs.push({ name, hparams: facts[i].hparams, stepName: facts[i].stepName, tags });
  }
  const files = attachments.filter(({ kind }) => !IN_LOGS.includes(kind));
  return { runs, files: files.map(({ path, kind }) => ({ path, kind })), problems };
}

function describePoints({ plugin, points, superseded, minStep, maxStep }: TagFacts): string {
  if (GRAPH_PLUGINS.includes(plugin)) return `a graph (${plugin})`;
  if (plugin === 'projector') return `an embedding (${plugin})`;
  if (!points) return `not drawn (${printable(plugin) || 'no plugin'})`;
  const range = `${count(points, 'point')}, steps ${minStep} to ${maxStep}`;
  return superseded ? `${range}, ${superseded} superseded` : range;
}

function runLines({ name, hparams, stepName, tags }: RunSummary): string[] {
  const lines = [printable(name)];
  if (Object.keys(hparams).length > 0) lines.push(`  hyperparameters: ${printable(JSON.stringify(hparams))}`);
  if (stepName !== undefined) lines.push(`  x: ${printable(stepName)}`);
  const width = tags.reduce((widest, { tag }) => Math.max(widest, Math.min(MAX_TAG_WIDTH, tag.length)), 0);
  for (const facts of tags) {
    lines.push(`  ${printable(facts.tag).padEnd(width)}  ${facts.kind.padEnd(9)}  ${describePoints(facts)}`);
  }
  return [...lines, ''];
}

function totalLine({ runs, files, problems }: Summary, tagCount: number): string {
  if (runs.length + files.length === 0) return 'No logs here yet; the viewer would be waiting for logs.';
  const points = runs.flatMap(({ tags }) => tags).reduce((sum, tag) => sum + (tag.points ?? 0), 0);
  const counts = [count(runs.length, 'run'), count(tagCount, 'tag'), count(points, 'point')];
  return [...counts, count(problems.length, 'problem')].join(', ');
}

function fileLine({ path, kind }: Summary['files'][number]): string {
  return `${printable(path)}: ${kind === 'pipeline' ? 'a tf.data snapshot' : 'NumPy data'}`;
}

function poolSize(given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  if (/^[1-9]\d{0,5}$/.test(given)) return Number(given);
  throw new UsageError(`--thread_pool_size is "${given}"; expected a whole number from 1 to 999999`);
}

async function printPipeline(backend: Backend, path: string, options: Options): Promise<void> {
  const bytes = await backend.query({ type: 'attachment', path }, neverAborted());
  const { text, json } = describePipeline(bytes, path, poolSize(options.thread_pool_size));
  console.log(options.json ? JSON.stringify(json, null, 2) : text.split('\n').map(printable).join('\n'));
}

export function inspect(options: Options): Promise<void> {
  return withLogs(options, async (opened) => {
    const { backend, catalog, attachments, problems } = opened;
    const selection = select(catalog, options);
    const isOneFile = selection.runs.length + problems.length === 0 && attachments.length === 1;
    if (isOneFile && attachments[0].kind === 'pipeline') return printPipeline(backend, attachments[0].path, options);
    if (options.thread_pool_size !== undefined) throw new UsageError('--thread_pool_size is for one tf.data snapshot');

    const summary = await summarize(opened, selection);
    if (options.json) return console.log(JSON.stringify(summary, null, 2));
    const lines = [
      ...summary.runs.flatMap(runLines),
      ...summary.files.map(fileLine),
      ...problems.map(describeProblem),
      totalLine(summary, selection.tags.size),
    ];
    console.log(lines.join('\n'));
  });
}
