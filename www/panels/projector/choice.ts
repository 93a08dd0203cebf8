/** The embedding and step that the view means, and the files that they need. */
import type { Embedding } from '../../protocol/embeddings.js';
import type { Attachment } from '../../protocol/state.js';
import type { PanelState } from '../../viewer/ui/panel.js';
import type { CloudFiles } from './cloud.js';
import { locate, type Series } from './series.js';

export interface Choice {
  series: Series;
  embedding: Embedding;
  /** None if the vectors are in a checkpoint, or there is a `fault`. */
  files?: CloudFiles;
  fault?: string;
  /** Changes when any of the files does. */
  key: string;
}

export function choiceOf(
  all: readonly Series[],
  attachments: readonly Attachment[],
  state: PanelState,
): Choice | undefined {
  const series =
    all.find(({ file, name }) => file === state.file && name === (state.name ?? '')) ??
    all.find(({ steps }) => steps[0].vectors) ??
    all.at(0);
  if (!series) return undefined;
  const embedding = series.steps.find(({ step = -1 }) => step === state.step) ?? series.steps[series.steps.length - 1];
  const [vectors, metadata, sprite] = [embedding.vectors, embedding.metadata, embedding.sprite].map(
    (part) => part && locate(series, part, attachments),
  );
  if (!vectors?.file) return { series, embedding, fault: vectors?.fault, key: '' };
  const files = {
    source: { path: vectors.file.path, shape: embedding.shape },
    metadata: metadata ? [metadata] : series.labels.map((file) => ({ file })),
    sprite,
    cell: embedding.cell,
  };
  return { series, embedding, files, key: JSON.stringify([vectors.file.version, files]) };
}
