// Logs made from formulas, so that tests know every number on the page.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { event, field, header, value } from '../event-writer.mjs';

export const EVENTS = 'events.out.tfevents.1';
export const range = (length, item = (i) => i) => Array.from({ length }, (_, i) => item(i));

/** Adds records to a run, which is started if need be. */
export function log(dir, run, records, name = EVENTS) {
  mkdirSync(join(dir, run), { recursive: true });
  appendFileSync(join(dir, run, name), Buffer.concat([header(), ...records]));
  return dir;
}

/** One record for each step, two seconds apart. `tags` maps a tag to its formula. */
export const scalars = (steps, tags, start = 1.7e9) =>
  steps.map((step) =>
    event(step, start + 2 * step, ...Object.entries(tags).map(([tag, at]) => value.double(tag, at(step)))),
  );

export const text = (tag, string) =>
  field(1, field(1, tag), field(8, [0x08, 7], field(2), field(8, string)), field(9, field(1, field(1, 'text'))));

export const RATES = [0.001, 0.01, 0.1];
const FLOORS = { 0.001: 0.5, 0.01: 0.125, 0.1: 0.25 };
export const trainLoss = (rate, seed, step) => FLOORS[rate] / 2 + seed / 64 + 8 / (step + 4);
/** Least at step 60, where it is the floor plus seed / 16. */
export const valLoss = (rate, seed, step) => FLOORS[rate] + seed / 16 + (step - 60) ** 2 / 2048;

/** Three learning rates with four seeds each. Seed 3 stops after step 80, and the others after step 100. */
export function sweep(dir) {
  for (const rate of RATES) {
    for (const seed of range(4)) {
      const run = `lr${rate}/seed${seed}`;
      const tags = {
        'train/loss': (step) => trainLoss(rate, seed, step),
        'val/loss': (step) => valLoss(rate, seed, step),
        'train/lr': () => 1e-4,
        tokens: (step) => step * 1000,
      };
      log(dir, run, scalars(range(seed === 3 ? 81 : 101), tags));
      const optimizer = rate === 0.1 ? 'sgd' : 'adam';
      const extra = rate === 0.1 ? 'momentum: 0.9\nwarmup: auto\n' : `warmup: ${rate === 0.01 ? 1000 : 200}\n`;
      writeFileSync(
        join(dir, run, 'hparams.yaml'),
        `lr: ${rate}\nseed: ${seed}\nbatch: 32\noptimizer: ${optimizer}\n${extra}`,
      );
    }
  }
  return dir;
}

export const SPIKE_STEP = 31_337;

/** A run for each thing that goes wrong in training. */
export function mishaps(dir) {
  const wobble = (step) => 1 + Math.sin(step) / 10;
  log(dir, 'spike', scalars(range(50_000), { long: (step) => (step === SPIKE_STEP ? 1000 : wobble(step)) }));
  log(
    dir,
    'high',
    scalars(
      range(20, (i) => i * 2500),
      { long: () => 3 },
    ),
  );
  const broken = { 10: NaN, 12: NaN, 20: Infinity, 30: -Infinity };
  log(dir, 'diverged', scalars(range(40), { broken: (step) => broken[step] ?? wobble(step) }));
  log(dir, 'lone', scalars([7], { lone: () => 4e-7, close: () => 5.5444 }));
  log(dir, 'lone', scalars([8], { close: () => 5.5456 }));
  log(
    dir,
    'resumed',
    scalars(range(100), { restarted: (step) => 2 - step / 100 + (step >= 60 ? (step - 60) / 20 : 0) }),
  );
  log(
    dir,
    'resumed',
    scalars(
      range(60, (i) => 60 + i),
      { restarted: (step) => 2 - step / 100 },
      1.8e9,
    ),
    'events.out.tfevents.2',
  );
  for (const repeat of range(3)) {
    const records = scalars(range(50), { repeated: (step) => repeat + step / 50 }, 1.7e9 + 1000 * repeat);
    log(dir, 'repeats', records, `events.out.tfevents.${repeat}`);
  }
  return dir;
}
