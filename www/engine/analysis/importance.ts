/** Which hyperparameters explain the order of some runs' results. */
import { analysisCore } from '../../core/analysis.js';
import type { Importance, JsonValue } from '../../protocol/data.js';
import type { Request } from '../../protocol/queries.js';
import { type Ask, expect } from './host.js';
import type { Sources } from './sources.js';

/** The shuffles cost runs × hyperparameters. */
const MOST_CELLS = 100_000;

interface Ranking {
  enough: boolean;
  ranking: { factor: number; share: number; chance: number }[];
}

function factorOf(values: (JsonValue | undefined)[]) {
  const ordered = values.every((value) => value === undefined || value === null || typeof value === 'number');
  if (ordered) return { ordered, values: values.map((value) => value ?? NaN) };
  const texts = values.map((value) => JSON.stringify(value));
  const codes = new Map(texts.map((text, i) => [text, i]));
  return { ordered, values: texts.map((text) => codes.get(text)) };
}

export async function importance(request: Request<'importance'>, sources: Sources, ask: Ask): Promise<Importance> {
  const { lines, options } = request;
  expect(Array.isArray(lines) && lines.every((line) => 'run' in Object(line)), 'lines to be a list of { run, tag }');
  const scores = await ask({ type: 'scores', lines, options: { of: options?.of, joins: options?.joins } });
  const counted = request.lines.filter((_, i) => Number.isFinite(scores[i].value));
  const hparams = await sources.hparams(counted.flatMap((line) => ('run' in line ? [line.run] : [])));
  const valuesOf = (key: string) => hparams.map((own) => own.get(key));
  const differs = (key: string) => new Set(valuesOf(key).map((value) => JSON.stringify(value))).size > 1;
  const keys = [...new Set(options.keys ?? hparams.flatMap((own) => [...own.keys()]))].filter(differs);
  expect(keys.length * counted.length <= MOST_CELLS, `at most ${MOST_CELLS} runs × hyperparameters that differ`);
  const results = Float64Array.from(scores, ({ value }) => value).filter(Number.isFinite);
  const { enough, ranking } = analysisCore().importanceOf(results, keys.map(valuesOf).map(factorOf)) as Ranking;
  return {
    runs: counted.length,
    enough,
    ranking: ranking.map(({ factor, share, chance }) => ({ key: keys[factor], share, chance })),
  };
}
