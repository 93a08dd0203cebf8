// Synthetic logs that are hard on memory: PyTorch's default histograms, and the irregular steps of episodes.
import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { event, field, header, value } from '../tests/event-writer.mjs';

/** Uniform in [0, 1), and the same in every run. */
function randomNumbers() {
  let seed = 1;
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** @type {(folder: string, run: string, steps: number, recordsAt: (index: number) => Buffer[]) => void} */
function writeRun(folder, run, steps, recordsAt) {
  mkdirSync(join(folder, run));
  const file = openSync(join(folder, run, 'events.out.tfevents.1700000000.host.1.0'), 'w');
  writeSync(file, header());
  for (let index = 0; index < steps; index++) writeSync(file, Buffer.concat(recordsAt(index)));
  closeSync(file);
}

/** @param {number[]} numbers */
const doubles = (numbers) => new Uint8Array(Float64Array.from(numbers).buffer);

/**
 * The `HistogramProto` of about 65,536 normal weights. PyTorch's edges grow by a tenth from ±1e-12, and it writes those
 * between the extremes.
 * @param {number} deviation
 * @param {() => number} random
 */
function defaultHistogram(deviation, random) {
  const extreme = 4 * deviation;
  const above = [1e-12];
  while (above[above.length - 1] < extreme) above.push(above[above.length - 1] * 1.1);
  const edges = [...above.map((edge) => -edge).reverse(), 0, ...above];
  const counts = edges.map((right, i) => {
    const left = edges[i - 1] ?? right;
    const density = Math.exp(-(((left + right) / 2 / deviation) ** 2) / 2) / deviation / Math.sqrt(2 * Math.PI);
    const expected = 65_536 * density * (right - left);
    return Math.max(0, Math.round(expected + Math.sqrt(expected) * 2 * (random() - 0.5)));
  });
  const extremes = [[0x09], doubles([-extreme]), [0x11], doubles([extreme])];
  return field(5, ...extremes, field(6, doubles(edges)), field(7, doubles(counts)));
}

/** @type {(folder: string, layers: number, steps: number) => void} */
export function writeHistograms(folder, layers, steps) {
  const random = randomNumbers();
  const histograms = Array.from({ length: 101 }, (_, i) => defaultHistogram(0.02 + i / 5000, random));
  writeRun(folder, 'run', steps, (step) =>
    Array.from({ length: layers }, (_, layer) => {
      const histogram = histograms[(layer + step) % histograms.length];
      return event(step, 1.7e9 + step + layer / 1000, field(1, field(1, `layer_${layer}`), histogram));
    }),
  );
}

/**
 * Each episode lasts 10 to 1,000 steps, at about 500 a second, and logs four values.
 * @type {(folder: string, runs: number, episodes: number) => void}
 */
export function writeEpisodes(folder, runs, episodes) {
  const random = randomNumbers();
  for (let run = 0; run < runs; run++) {
    let step = 0;
    let time = 1.7e9;
    writeRun(folder, `seed_${run}`, episodes, () => {
      const length = 10 + Math.floor(991 * random());
      step += length;
      time += (length / 500) * (0.5 + random());
      return ['return', 'loss', 'entropy', 'speed'].map((tag) =>
        event(step, (time += random() / 1000), value.simple(`charts/${tag}`, random())),
      );
    });
  }
}
