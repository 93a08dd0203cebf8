/** What a column of metadata seems to be. */
import { shortened } from '../../base/format.js';
import type { Column } from '../../lib/projector.js';
import { LABEL_NAME } from '../shared/array-names.js';

export const cellOf = ({ values, codes }: Column, point: number): string => values[codes[point]];

export const isNumeric = ({ values }: Column): boolean =>
  values.every((value) => /^(nan|-?inf(inity)?)?$/i.test(value) || Number.isFinite(+value));

export const isClassName = ({ name }: Column): boolean =>
  LABEL_NAME.test(name) || /class|categor|cluster|(^|_)y(_|$)/i.test(name);

/** The one that tells the points apart best, without being a measurement. */
export function namesAmong(columns: readonly Column[]): Column | undefined {
  const fitting = columns.filter((column) => isClassName(column) || !isNumeric(column));
  return fitting.sort((a, b) => b.values.length - a.values.length).at(0) ?? columns.at(0);
}

/** Over a lone column, a header is known only by there being one line too many. */
export function doubtsAboutHeader(columns: readonly Column[]): string[] {
  const [first] = columns;
  if (columns.length !== 1 || isClassName(first) || /word|token|name|text|title|id$/i.test(first.name)) return [];
  return [
    `The metadata's first line, “${shortened(first.name, 40)}”, is taken for a header. If it is a label, the labels are a row out.`,
  ];
}
