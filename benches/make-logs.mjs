// Writes a reproducible benchmark log directory.
//   make-logs.mjs DIR RUNS TAGS STEPS [simple|tensor]
// "simple" is how PyTorch writes scalars; "tensor" is how TensorFlow 2 does (metadata on every event).
// In every run, tag 0 has a single-step spike of 1000 at step floor(STEPS * 0.618).
import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { field, maskedCrc } from '../tests/event-writer.mjs';

const [dir, runs, tags, steps, style = 'simple'] = process.argv.slice(2);
if (!steps) {
  console.error('usage: make-logs.mjs DIR RUNS TAGS STEPS [simple|tensor]');
  process.exit(2);
}

/**
 * An encoded summary for `tag`, and where its float32 sits.
 * @param {string} tag
 */
function summaryTemplate(tag) {
  const float = [0, 0, 0, 0];
  const suffix = style === 'tensor' ? field(9, field(1, field(1, 'scalars'))) : [];
  const value = style === 'tensor' ? field(8, [0x08, 1], field(2), field(4, float)) : [0x15, ...float];
  const bytes = field(5, field(1, field(1, tag), value, suffix));
  return { bytes, floatAt: bytes.length - suffix.length - 4 };
}

const groups = ['train', 'eval', 'optimizer', 'system'];
const templates = Array.from({ length: +tags }, (_, t) => summaryTemplate(`${groups[t % 4]}/metric_${t}`));
const spikeStep = Math.floor(+steps * 0.618);
const out = Buffer.alloc(1 << 22);
let seed = 1;
const noise = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32 - 0.5;

for (let run = 0; run < +runs; run++) {
  const folder = join(dir, `config_${Math.floor(run / 4)}`, `seed_${run % 4}`);
  mkdirSync(folder, { recursive: true });
  const file = openSync(join(folder, 'events.out.tfevents.1700000000.host.1.0'), 'w');
  let at = 0;
  /** @type {(wallTime: number, step: number, body: Buffer, floatAt?: number, value?: number) => void} */
  const record = (wallTime, step, body, floatAt = 0, value = 0) => {
    const start = at + 12;
    let end = start;
    out[end++] = 0x09;
    end = out.writeDoubleLE(wallTime, end);
    if (step) {
      out[end++] = 0x10;
      for (; step > 127; step >>>= 7) out[end++] = (step & 127) | 128;
      out[end++] = step;
    }
    out.set(body, end);
    if (floatAt) out.writeFloatLE(value, end + floatAt);
    end += body.length;
    out.writeUInt32LE(end - start, at);
    out.writeUInt32LE(0, at + 4);
    out.writeUInt32LE(maskedCrc(out, at, at + 8), at + 8);
    at = out.writeUInt32LE(maskedCrc(out, start, end), end);
    if (at < out.length - 1024) return;
    writeSync(file, out, 0, at);
    at = 0;
  };
  record(1.7e9, 0, field(3, 'brain.Event:2'));
  for (let step = 0; step < +steps; step++) {
    for (let t = 0; t < templates.length; t++) {
      const curve = (1 + t / 10) * Math.exp((-3 * step) / +steps) + (run >> 2) / 50 + noise() / 10;
      const value = t === 0 && step === spikeStep ? 1000 : curve;
      const wallTime = 1.7e9 + step / 10 + (t + 0.5 + noise()) / (20 * templates.length);
      record(wallTime, step, templates[t].bytes, templates[t].floatAt, value);
    }
  }
  writeSync(file, out, 0, at);
  closeSync(file);
}
