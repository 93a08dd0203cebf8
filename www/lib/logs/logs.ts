/** `Logs`: the public face of a backend. */
import { expectNames } from '../../engine/answers.js';
import { type Environment, LocalBackend } from '../../engine/backend.js';
import type { Backend } from '../../protocol/backend.js';
import { tagsIn } from '../../protocol/catalog.js';
import type { Loading } from '../../protocol/loading.js';
import type { Request } from '../../protocol/queries.js';
import { toAppendedStep } from './append.js';
import { type Connection, CONNECTION } from './connection.js';
import type { Logs, LogsOptions, ReadOptions, Source } from './types.js';

/** What `Logs` needs of a backend. */
export type LogsBackend = Backend &
  Loading<Source> &
  Pick<LocalBackend, 'queryNow' | 'subscribe' | 'isClosed' | 'close'>;

/** Closures rather than a class, so that it works through a framework's proxy. */
export function facadeOver(backend: LogsBackend): Logs & { [CONNECTION]: () => Connection } {
  const ask = <Asked extends Request>(request: Asked) => backend.queryNow(request);
  /** The backend would also take one repeat of a run. */
  async function askOfRun<Asked extends Request & { run: string; tag: string }>(request: Asked) {
    expectNames(request.run, request.tag);
    return ask(request);
  }
  async function factsOf(run: string) {
    const [facts] = await ask({ type: 'facts', runs: [run] });
    return facts;
  }
  return {
    [CONNECTION]: () => ({ backend, loading: backend }),

    add: (source, options) => backend.add(source, options),
    remove: (source) => backend.remove(source),
    sources: () => ask({ type: 'sources' }),
    append: async (run, step, metrics, options) => backend.append(toAppendedStep(run, step, metrics, options?.rewrap)),
    refresh: (options) => backend.refresh(options),
    subscribe: (onChange) =>
      backend.subscribe(() => {
        if (!backend.isClosed) onChange();
      }),
    close() {
      backend.close();
      return Promise.resolve();
    },

    runs: async () => (await ask({ type: 'catalog' })).runs.map(({ name }) => name),
    tags: async (run) => tagsIn(await ask({ type: 'catalog', run }), run),
    problems: () => ask({ type: 'problems' }),
    customScalars: async (run) => (await factsOf(run)).layout,
    hparams: async (run) => (await factsOf(run)).hparams,

    scalars: (run, tag) => askOfRun({ type: 'scalars', run, tag }),
    histograms: (run, tag) => askOfRun({ type: 'histograms', run, tag }),
    text: (run, tag) => askOfRun({ type: 'text', run, tag }),
    images: (run, tag) => askOfRun({ type: 'images', run, tag }),
    image: (run, tag, index, sample = 0) => askOfRun({ type: 'media', kind: 'image', run, tag, index, sample }),
    audio: (run, tag) => askOfRun({ type: 'audio', run, tag }),
    audioClip: (run, tag, index, sample = 0) => askOfRun({ type: 'media', kind: 'audio', run, tag, index, sample }),
    prCurves: (run, tag) => askOfRun({ type: 'prCurves', run, tag }),

    curves: (lines, options) => ask({ type: 'curves', lines, options }),
    summarize: (lines, options) => ask({ type: 'summarize', lines, options }),
    scores: (lines, options) => ask({ type: 'scores', lines, options }),
    async derive(run, expression, options) {
      expectNames(run, expression);
      const { steps, values } = await ask({ type: 'derive', run, expression, options });
      return { steps, values };
    },
    explain: (run, tag, step, options) => askOfRun({ type: 'explain', run, tag, step, options }),
    importance: (lines, options) => ask({ type: 'importance', lines, options }),
    spans: (runs, options) => ask({ type: 'spans', runs, options }),
    distribution: (run, tag, options) => askOfRun({ type: 'distribution', run, tag, bins: options?.bins }),
  };
}

export function createLogsIn(environment: Environment, options?: LogsOptions): Logs {
  return facadeOver(new LocalBackend(environment, options?.memoryLimit));
}

export async function openLogsIn(
  environment: Environment,
  source: Source,
  options?: ReadOptions & LogsOptions,
): Promise<Logs> {
  const logs = createLogsIn(environment, options);
  try {
    await logs.add(source, options);
    return logs;
  } catch (error) {
    await logs.close();
    throw error;
  }
}
