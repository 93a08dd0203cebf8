// Summary values with metadata, and of the rarer kinds, as TensorBoard's protocol buffers define them.
import { field } from './event-writer.mjs';

const shapeOf = (sizes) => field(2, ...sizes.map((size) => field(2, [0x08, size])));
const metadata = (plugin, { name = '', description = '' } = {}) =>
  field(9, field(1, field(1, plugin)), field(2, name), field(3, description));

function strings(tag, plugin, sizes, texts, about) {
  const tensor = field(8, [0x08, 7], shapeOf(sizes), ...texts.map((text) => field(8, text)));
  return field(1, field(1, tag), tensor, metadata(plugin, about));
}

function numbers(tag, plugin, sizes, values, about) {
  const tensor = field(8, [0x08, 2], shapeOf(sizes), field(4, new Uint8Array(Float64Array.from(values).buffer)));
  return field(1, field(1, tag), tensor, metadata(plugin, about));
}

function chart({ title = '', patterns, margin }) {
  if (!margin) return field(2, field(1, title), field(2, ...patterns.map((pattern) => field(1, pattern))));
  return field(2, field(1, title), field(3, field(1, ...margin.map((tag, i) => field(i + 1, tag)))));
}

/** `about` may have a `name` and a `description`. Sizes are below 128. */
export const summary = {
  scalar: (tag, number, about) => numbers(tag, 'scalars', [], [number], about),
  histogram: (tag, buckets, about) => numbers(tag, 'histograms', [buckets.length, 3], buckets.flat(), about),
  /** The rows are tp, fp, tn, fn, precision and recall. */
  prCurve: (tag, rows, about) => numbers(tag, 'pr_curves', [6, rows[0].length], rows.flat(), about),
  text: (tag, sizes, texts, about) => strings(tag, 'text', sizes, texts, about),
  images: (tag, [width, height], images, about) =>
    strings(tag, 'images', [images.length + 2], [String(width), String(height), ...images], about),
  /** Each clip is its bytes and its label. */
  audio: (tag, clips, about) => strings(tag, 'audio', [clips.length, 2], clips.flat(), about),
  layout(category, ...charts) {
    const layout = field(2, field(1, category), ...charts.map(chart));
    return strings('custom_scalars__config__', 'custom_scalars', [], [layout]);
  },
};
