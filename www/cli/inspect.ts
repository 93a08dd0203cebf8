/** `tensorpane inspect` */
import { count } from '../base/format.js';
import { internalsOf } from '../lib/logs/internals.js';
import type { Logs } from '../lib/logs/types.js';
import type { TagInfo } from '../protocol/data.js';
import { describePipeline } from './describe-pipeline.js';
import { select, withLogs } from './open.js';
import type { Options } from './options.js';
import { describeProblem, printable } from './terminal.js';

const READERS = {
  scalar: 'scalars',
  histogram: 'histograms',
  text: 'text',
  image: 'images',
  audio: 'audio',
  prCurve: 'prCurves',
} as const;

type TagFacts = TagInfo & { points?: number; superseded?: number; minStep?: number; maxStep?: number };

async function describeTag(logs: Logs, run: string, info: TagInfo): Promise<TagFacts> {
  if (info.kind === 'other') return info;
  const { steps, superseded } = await logs[READERS[info.kind]](run, info.tag);
  const [minStep, maxStep] = [Math.min, Math.max].map((pick) => steps.reduce((a, b) => pick(a, b)));
  return { ...info, points: steps.length, superseded: superseded.reduce((a, b) => a + b, 0), minStep, maxStep };
}

function tagLine({ tag, kind, plugin, points, superseded, minStep, maxStep }: TagFacts, width: number): string {
  const range = `${count(points ?? 0, 'point')}, steps ${minStep} to ${maxStep}${superseded ? `, ${superseded} superseded` : ''}`;
  return `  ${printable(tag).padEnd(width)}  ${kind.padEnd(9)}  ${points ? range : `not drawn (${printable(plugin) || 'no plugin'})`}`;
}

export function inspect(options: Options): Promise<void> {
  return withLogs(options, async (logs) => {
    const internals = internalsOf(logs);
    const selection = await select(logs, options);
    const attachments = internals.attachments();
    const problems = await logs.problems();
    if (
      selection.runs.length + problems.length === 0 &&
      attachments.length === 1 &&
      attachments[0].kind === 'pipeline'
    ) {
      const { text, json } = describePipeline(await internals.readAttachment(attachments[0].path), attachments[0].path);
      return console.log(options.json ? JSON.stringify(json, null, 2) : text.split('\n').map(printable).join('\n'));
    }
    const runs = [];
    for (const name of selection.runs) {
      const tags = [];
      for (const info of await logs.tags(name))
        if (selection.tags.has(info.tag)) tags.push(await describeTag(logs, name, info));
      runs.push({ name, hparams: await logs.hparams(name), tags });
    }
    const files = attachments.map(({ path, kind }) => ({ path, kind }));
    if (options.json) return console.log(JSON.stringify({ runs, files, problems }, null, 2));

    const lines: string[] = [];
    for (const { name, hparams, tags } of runs) {
      const width = tags.reduce((widest, { tag }) => Math.max(widest, Math.min(70, tag.length)), 0);
      lines.push(printable(name));
      if (Object.keys(hparams).length > 0) lines.push(`  hyperparameters: ${printable(JSON.stringify(hparams))}`);
      tags.forEach((tag) => lines.push(tagLine(tag, width)));
      lines.push('');
    }
    files.forEach(({ path, kind }) =>
      lines.push(`${printable(path)}: ${kind === 'pipeline' ? 'a tf.data snapshot' : 'NumPy data'}`),
    );
    problems.forEach((problem) => lines.push(describeProblem(problem)));
    const points = runs.flatMap(({ tags }) => tags).reduce((sum, tag) => sum + (tag.points ?? 0), 0);
    const total = [
      count(runs.length, 'run'),
      count(selection.tags.size, 'tag'),
      count(points, 'point'),
      count(problems.length, 'problem'),
    ];
    lines.push(
      runs.length + files.length > 0 ? total.join(', ') : 'No logs here yet; the viewer would be waiting for logs.',
    );
    console.log(lines.join('\n'));
  });
}
