/** What a hyperparameter is for, judged by its key. */

/** `trainer/defaultRootDir` becomes `trainer_default_root_dir`. */
const plain = (key: string) =>
  key
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_');

const ending = (...patterns: string[]) => new RegExp(`(^|_)(${patterns.join('|')})$`);

const SEED = ending('seed(_?(value|id|idx|index|num|number|everything))?', 'random_state', 'rng(_key)?', 'randomseed');
const ABOUT_SEEDS = /(^|_)(n|num|use|fix|fixed|set|same|no)_seed/;

const OUTPUT = 'out|output|log|logs|logging|save|work|working|results?|run|exp|experiment|trial|job|tb|tensorboard';
const IDENTITY = ending(
  `(${OUTPUT}|wandb|default_root|sweep)_?(dir|directory|folder|root)`,
  '(out|output|log|save|results?|run|tb|tensorboard)_?(path|file)',
  'tensorboard_log',
  '(run|trial|job|wandb|logger)_?(name|id|uuid|num|number)',
  '(exp|experiment|array_task|gpu|device|cuda)_?ids?',
  '(start|end|launch|creation)_?(time|date)|(created|started)_at|timestamp',
  'uuid|pid|host_?name|(master|dist)_(addr|port|url)|local_rank',
);
const IDENTITY_ALONE = /^(id|date|datetime|time|host|port|cwd|hydra_.*|_wandb.*)$/;

/** These name a run in one project and a method or an input in another: CleanRL's `exp_name` is the algorithm. */
const NAMING = ending(
  '(exp|experiment)(_?(name|tag))?',
  '(model|root|ckpt|checkpoints?)_?(dir|folder)',
  '^name|^tag|^comment|^device|^version',
);

export type HparamRole = 'seed' | 'identity' | 'name' | 'setting';

/** An `identity` says only which run this is, or where and when it ran. A `name` may say more. */
export function roleOf(key: string): HparamRole {
  const words = plain(key);
  if (SEED.test(words) && !ABOUT_SEEDS.test(words)) return 'seed';
  if (IDENTITY.test(words) || IDENTITY_ALONE.test(words)) return 'identity';
  return NAMING.test(words) ? 'name' : 'setting';
}
