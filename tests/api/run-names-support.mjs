// Runs' names, in the patterns of the tools that make them.
export const range = (length, item = (i) => i) => Array.from({ length }, (_, i) => item(i));
export const padded = (number, width) => String(number).padStart(width, '0');

/** What Ray Tune puts in trial `i`'s name, between its number and its time. */
export const raySettings = (i) => `batch=${[32, 64, 128][i % 3]},lr=${((i % 97) / 1e4 + 0.0014).toFixed(4)}`;

/** Trials start eight at a time. */
export const rayName = (i, experiment = 'train_fn_8f3a2', settings = raySettings(i)) =>
  `${experiment}_${padded(i, 5)}_${i}_${settings}_2026-01-05_10-11-${padded((12 + (i >> 3)) % 60, 2)}`;

/** Three environments, four algorithms and five seeds, with the hyperparameters that CleanRL logs. */
export const cleanRl = ['CartPole-v1', 'HalfCheetah-v4', 'Hopper-v4']
  .flatMap((env) => ['ddpg', 'ppo', 'sac', 'td3'].flatMap((algorithm) => range(5, (i) => [env, algorithm, i + 1])))
  .map(([env, algorithm, seed], i) => [
    `${env}__${algorithm}__${seed}__${1750000977 + 977 * i}`,
    { env_id: env, exp_name: algorithm, seed, learning_rate: 0.0003 },
  ]);
