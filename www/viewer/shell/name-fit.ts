/** How the names of the run list are shown in the room that there is. */
import { alone, type Subject } from '../model/groups.js';
import { measurer } from '../ui/text-width.js';
import { inLines } from './name-lines.js';

interface NameRow {
  subject: Subject;
  member: boolean;
}

/** Each group is followed by its runs, unless it is folded. */
export function nameRows(listed: readonly Subject[], folded: string[]): NameRow[] {
  return listed.flatMap((subject) => {
    const members = subject.isGroup && !folded.includes(subject.fullName) ? subject.runs : [];
    return [
      { subject, member: false },
      ...members.map((run) => ({ subject: alone(run, subject.color), member: true })),
    ];
  });
}

/** Of a row, beside its name: paddings and the box. Then a member's indent, and a group's count. */
const BESIDE = 46;
const INDENT = 18;
const COUNT = 40;
const MAX_LINES = 3;
/** Names on several lines are in smaller type, 12px for 13px, and leave a little slack. */
const WRAPPED_SCALE = 0.96;

interface Sizes {
  beside: number;
  label: number;
  fullName: number;
}

export function measureNames(rows: readonly NameRow[], font: string): Sizes[] {
  const [plain, bold] = [measurer(`13px ${font}`), measurer(`600 13px ${font}`)];
  return rows.map(({ subject: { label, fullName, isGroup }, member }) => {
    const widthOf = isGroup ? bold : plain;
    const width = widthOf(label);
    const beside = BESIDE + (member ? INDENT : 0) + (isGroup ? COUNT : 0);
    return { beside, label: width, fullName: fullName === label ? width : widthOf(fullName) };
  });
}

/** The width of a list that shows every full name. */
export const widthForAll = (sizes: Sizes[]): number =>
  Math.ceil(sizes.reduce((most, { beside, fullName }) => Math.max(most, beside + fullName), 0));

export interface NameFit {
  /** Rows are all as high. */
  lines: number;
  textOf(subject: Subject, index: number): string;
}

/** Full names if all of them fit, and otherwise labels, on as many lines as the longest needs. */
export function fitNames(sizes: Sizes[], width: number): NameFit {
  if (widthForAll(sizes) <= width) return { lines: 1, textOf: ({ fullName }) => fullName };
  const shares = sizes.map(({ beside, label }) => label / Math.max(1, width - beside));
  const most = shares.reduce((a, b) => Math.max(a, b), 0);
  if (most <= 1) return { lines: 1, textOf: ({ label }) => label };
  const lines = Math.min(MAX_LINES, Math.max(2, Math.ceil(most * WRAPPED_SCALE)));
  const lettersOf = (label: string, index: number) => Math.floor(label.length / (shares[index] * WRAPPED_SCALE));
  return { lines, textOf: ({ label }, index) => inLines(label, Math.max(4, lettersOf(label, index)), lines) };
}
