/** Groups against facets, with each group's score; and that table as text. */
import { formatNumber } from '../../base/format.js';
import { csvText, exactNumber } from '../../export/csv.js';
import type { Score } from '../../protocol/data.js';

export interface ScoreTable {
  caption: string;
  columns: string[];
  /** A group that has no run in a column has no score there. */
  rows: { name: string; color: number; scores: (Score | undefined)[] }[];
}

export const runsIn = ({ runs }: Score): number => runs.filter(({ value }) => Number.isFinite(value)).length;

export interface Verdict {
  best: string;
  /** Those whose interval reaches the best one's. */
  rivals: string[];
  hasFewRuns: boolean;
}

/** A bootstrap of fewer runs says next to nothing. */
const FEWEST_RUNS = 3;

export function verdictOf({ rows }: ScoreTable, column: number, isLowerBetter: boolean): Verdict | undefined {
  const scored = rows.flatMap(({ name, scores: { [column]: score } }) =>
    score && Number.isFinite(score.value) ? { name, ...score } : [],
  );
  const [best, ...others] = scored.sort((a, b) => (isLowerBetter ? a.value - b.value : b.value - a.value));
  if (others.length === 0) return undefined;
  const rivals = others.filter(({ low, high }) => low <= best.high && high >= best.low).map(({ name }) => name);
  return { best: best.name, rivals, hasFewRuns: [best, others[0]].some((score) => runsIn(score) < FEWEST_RUNS) };
}

export const intervalText = ({ low, high }: Score): string => `[${formatNumber(low, 4)}, ${formatNumber(high, 4)}]`;

export function toCsv({ columns, rows }: ScoreTable): string {
  const lines = rows.flatMap(({ name, scores }) =>
    scores.flatMap((score, i) => {
      if (!score) return [];
      return [
        csvText(name),
        csvText(columns[i]),
        ...[score.value, score.low, score.high].map(exactNumber),
        runsIn(score),
      ].join(',');
    }),
  );
  return `${['group,of,score,interval_low,interval_high,runs', ...lines].join('\n')}\n`;
}

interface Markup {
  escaped(text: string): string;
  bold(text: string): string;
}

/** The heading, and then a row for each group. */
function cellsOf(table: ScoreTable, isLowerBetter: boolean, markup: Markup): string[][] {
  const best = table.columns.map((_, i) => verdictOf(table, i, isLowerBetter)?.best);
  const cell = (name: string, score: Score | undefined, i: number) => {
    if (!score) return '';
    const value = markup.escaped(formatNumber(score.value, 4));
    return `${best[i] === name ? markup.bold(value) : value} ${markup.escaped(intervalText(score))}`;
  };
  const rows = table.rows.map(({ name, scores }) => [
    markup.escaped(name),
    ...scores.map((score, i) => cell(name, score, i)),
  ]);
  return [['Group', ...table.columns].map((text) => markup.escaped(text)), ...rows];
}

const MARKDOWN: Markup = {
  escaped: (text) => text.replace(/[\\|*_`<>&~$]|\](?=[([])/g, '\\$&').replace(/\s+/g, ' '),
  bold: (text) => `**${text}**`,
};

export function toMarkdown(table: ScoreTable, isLowerBetter: boolean): string {
  const [heading, ...rows] = cellsOf(table, isLowerBetter, MARKDOWN);
  const rule = heading.map((_, i) => (i === 0 ? '---' : '---:'));
  return `${[heading, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('')}\n${MARKDOWN.escaped(table.caption)}\n`;
}

const LATEX_WORDS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '∕': '/',
  '−': '$-$',
  // After a row's end, these would be read as its options.
  '[': '{[}',
  '*': '{*}',
};

const LATEX: Markup = {
  escaped: (text) =>
    text.replace(/[\\~^<>|∕−[*&%$#_{}]/g, (sign) => LATEX_WORDS[sign] ?? `\\${sign}`).replace(/\s+/g, ' '),
  bold: (text) => `\\textbf{${text}}`,
};

export function toLatex(table: ScoreTable, isLowerBetter: boolean): string {
  const [heading, ...rows] = cellsOf(table, isLowerBetter, LATEX).map((cells) => `${cells.join(' & ')} \\\\`);
  const tabular = [
    `\\begin{tabular}{l${'r'.repeat(table.columns.length)}}`,
    '\\hline',
    heading,
    '\\hline',
    ...rows,
    '\\hline',
    '\\end{tabular}',
  ];
  return [
    '\\begin{table}',
    '\\centering',
    `\\caption{${LATEX.escaped(table.caption)}}`,
    ...tabular,
    '\\end{table}\n',
  ].join('\n');
}
