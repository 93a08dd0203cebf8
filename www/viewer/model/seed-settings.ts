/** Runs' hyperparameters, divided into their seeds and the settings that a group must agree on. */
import { groupBy } from '../../base/collections.js';
import { roleOf } from './hparam-roles.js';
import type { Hparam, Hparams } from './hparams.js';
import { type Marker, withoutIdentity, withoutOwnSeed } from './seed-names.js';

export interface Keys {
  seeds: string[];
  /** Only those on which the runs disagree, which are few of a large configuration. */
  settings: string[];
}

export function keysOf(all: readonly Hparams[]): Keys {
  const given = all.filter(({ size }) => size > 0);
  const tallies = new Map<string, { first: Hparam; agreeing: number }>();
  for (const hparams of given) {
    hparams.forEach((value, key) => {
      const tally = tallies.get(key);
      if (!tally) tallies.set(key, { first: value, agreeing: 1 });
      else if (Object.is(tally.first, value)) tally.agreeing += 1;
    });
  }
  const keys: Keys = { seeds: [], settings: [] };
  for (const [key, { first, agreeing }] of tallies) {
    const role = roleOf(key);
    if (role === 'seed' && typeof first !== 'boolean') keys.seeds.push(key);
    else if (role !== 'identity' && agreeing < given.length) keys.settings.push(key);
  }
  return keys;
}

export function seedsIn(hparams: Hparams, { seeds }: Keys): string[] {
  return seeds.map((key) => String(hparams.get(key) ?? null)).filter((seed) => !/^(null|None)$/.test(seed));
}

interface Configured {
  hparams: Hparams;
  marker: Marker | undefined;
  /** From its name and its hyperparameters. */
  seeds: string[];
}

/** Each run's values of `keys.settings`, without what only repeats its seed or says which run it is. */
export function settingsOf(runs: readonly Configured[], keys: Keys): Map<string, Hparam>[] {
  const settings = runs.map(() => new Map<string, Hparam>());
  for (const key of keys.settings) {
    const clean = roleOf(key) === 'name' ? withoutIdentity : withoutOwnSeed;
    const word = key.toLowerCase().replace(/^(.*\/)?(cv_)?|_?(id|idx|index)$/g, '');
    for (const [value, holders] of groupBy(runs.keys(), (i) => runs[i].hparams.get(key))) {
      if (value === undefined) continue;
      const { seeds } = runs[holders[0]];
      // A text that runs of several seeds have is about none of them, whatever numbers it holds.
      const isPersonal = typeof value === 'string' && holders.every((i) => runs[i].seeds.join() === seeds.join());
      const setting = isPersonal ? clean(value, seeds) : value;
      for (const i of holders) {
        const { marker } = runs[i];
        // With `fold3` in the name, `fold: 3` says the same again.
        const repeatsMarker = marker?.word === word && word.length > 1 && String(marker.value) === String(value);
        if (!repeatsMarker) settings[i].set(key, setting);
      }
    }
  }
  return settings;
}
