/** Numbers as people type them. */

const DECIMAL = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
/** `1,000` is a thousand to some and one to others. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** Takes a decimal point or comma, an exponent and a typeset minus. Gives nothing unless all of it is one finite number. */
export function parseTypedNumber(text: string): number | undefined {
  // Normalising turns the full-width digits of East Asian keyboards into plain ones.
  const plain = text.normalize('NFKC').trim().replace(/[−–]/g, '-');
  if (!DECIMAL.test(plain) || AMBIGUOUS.test(plain)) return undefined;
  const number = Number(plain.replace(',', '.'));
  return Number.isFinite(number) ? number : undefined;
}
