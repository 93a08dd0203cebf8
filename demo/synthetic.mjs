// The demo's synthetic logs: seeded formulas, written as event files.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { event, header, value } from '../tests/event-writer.mjs';

const START = Date.UTC(2026, 0, 5) / 1000;
const LAYERS = 12;
export const SPIKE = { run: 'no_clipping', step: 6200, layer: 7 };

/** @param {number} seed */
function randomFrom(seed) {
  let state = seed;
  const uniform = () => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) + 0.5) / 2 ** 32;
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  /** @type {<Item>(items: Item[]) => Item} */
  const pick = (items) => items[Math.floor(uniform() * items.length)];
  return { uniform, normal, pick };
}

/** @type {(end: number, gap: number) => number[]} */
const stepsTo = (end, gap) => Array.from({ length: end / gap }, (_, i) => (i + 1) * gap);

/**
 * @param {string} folder
 * @param {Record<string, string | number>} hparams
 * @param {number[]} steps
 * @param {(step: number) => Record<string, number>} scalarsAt
 */
function writeRun(folder, hparams, steps, scalarsAt) {
  const records = steps.map((step, i) => {
    const values = Object.entries(scalarsAt(step)).map(([tag, number]) => value.simple(tag, number));
    return event(step, START + 20 * i, ...values);
  });
  const settings = Object.entries(hparams).map(([key, setting]) => `${key}: ${setting}\n`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'events.out.tfevents.1'), Buffer.concat([header(), ...records]));
  writeFileSync(join(folder, 'hparams.yaml'), settings.join(''));
}

/**
 * Two language models. In one, a layer's gradient blows up just before the loss does.
 * @param {string} folder
 */
export function spike(folder) {
  const { normal } = randomFrom(1);
  for (const [run, clip] of /** @type {const} */ ([
    ['clipped', 1],
    [SPIKE.run, 0],
  ])) {
    writeRun(join(folder, run), { clip_norm: clip }, stepsTo(10_000, 25), (step) => {
      const since = run === SPIKE.run ? step - SPIKE.step : -Infinity;
      const setback = since < 0 ? 0 : 2.2 * Math.exp(-since / 90) + 0.1 * Math.exp(-since / 6000);
      const loss = 2.3 + 4 / (1 + step / 500) ** 0.8 + setback;
      const norms = Array.from({ length: LAYERS }, (_, layer) => {
        const burst = layer === SPIKE.layer && since >= -25 ? 9 * Math.exp(-(since + 25) / 40) : 0;
        return [`grad_norm/layer_${layer}`, (0.2 + layer / 60 + 0.4 / (1 + step / 800)) * (1 + burst + normal() / 20)];
      });
      return {
        'train/loss': loss + normal() / 40,
        'optimizer/learning_rate': 6e-4 * Math.min(step / 500, 0.55 + 0.45 * Math.cos((Math.PI * step) / 10_000)),
        ...Object.fromEntries(norms),
      };
    });
  }
}

/**
 * A random search, in which the learning rate matters most, the optimiser a little, and the rest not at all.
 * @param {string} folder
 */
export function sweep(folder) {
  const { uniform, normal, pick } = randomFrom(2);
  for (let trial = 1; trial <= 32; trial++) {
    const hparams = {
      learning_rate: Number((10 ** (-4.5 + 3 * uniform())).toPrecision(2)),
      optimizer: pick(['adamw', 'sgd']),
      batch_size: pick([32, 64, 128]),
      dropout: pick([0, 0.1, 0.3]),
    };
    const mistuned = (Math.log10(hparams.learning_rate) + 2.8) ** 2;
    const floor = 0.32 + 0.16 * mistuned + (hparams.optimizer === 'sgd' ? 0.07 : 0) + normal() / 70;
    writeRun(join(folder, `trial_${trial}`), hparams, stepsTo(40, 1), (epoch) => {
      const loss = floor + 1.6 * Math.exp(-epoch / 6) + normal() / 150;
      return { 'val/loss': loss, 'val/accuracy': Math.exp(-loss / 2.6) };
    });
  }
}

/**
 * Three algorithms in two environments, with five seeds each. Only one environment has a clear winner.
 * @param {string} folder
 */
export function seeds(folder) {
  const { normal } = randomFrom(3);
  const ceilings = { Hopper: { ppo: 2500, sac: 2750, td3: 2650 }, HalfCheetah: { ppo: 3200, sac: 9000, td3: 6200 } };
  const halfway = { ppo: 3.5e5, sac: 2e5, td3: 2.8e5 };
  for (const [env, ofEnv] of Object.entries(ceilings)) {
    for (const algorithm of /** @type {const} */ (['ppo', 'sac', 'td3'])) {
      for (let seed = 1; seed <= 5; seed++) {
        const [ceiling, middle] = [ofEnv[algorithm] + 450 * normal(), halfway[algorithm] * (1 + normal() / 6)];
        writeRun(join(folder, env, algorithm, `seed${seed}`), { env, algorithm, seed }, stepsTo(1e6, 1e4), (step) => ({
          'eval/return': (ceiling / (1 + (middle / step) ** 2.5)) * (1 + normal() / 16),
        }));
      }
    }
  }
}
