const TELLING = /loss|acc|reward|rew_|return|error|score|perplexity|(^|[/_])(f1|auc|map|bleu|ppl|wer)/i;
const PLAIN =
  /^((train|val|eval|test|epoch)_)?(loss|acc|accuracy|reward|ep_rew_mean|episode_(reward|return)_mean|episodic_return)$/i;

/** The last part of a tag's path. */
export const leafOf = (tag: string): string => tag.slice(tag.lastIndexOf('/') + 1);

/** How likely a tag is to be what the user came to see. */
export function interest(tag: string): number {
  // Results logged with hyperparameters are single points, and system metrics tell of the machine.
  if (/^(hp_metric$|hparams?\/|system\/)/.test(tag)) return -1;
  if (!TELLING.test(tag)) return 0;
  const leaf = leafOf(tag);
  let score = 1;
  if (TELLING.test(leaf) || /^loss\//i.test(tag)) score += 1;
  if (PLAIN.test(leaf)) score += 1;
  if (/val|test/i.test(tag)) score += 0.5;
  if (/total_|policy|value_loss|_(max|min|std)$/.test(tag)) score -= 1;
  return score;
}
