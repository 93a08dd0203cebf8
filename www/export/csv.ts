/** CSV cells. */

/** An apostrophe keeps a spreadsheet from running a name as a formula. Our table reader takes it off again. */
export function csvText(text: string): string {
  const guarded = /^'?[=+\-@\t\r]|^''/.test(text) ? `'${text}` : text;
  return /[",;\n\r\t]|^\s|\s$/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** The shortest digits that read back exactly. */
export const exactNumber = (value: number): string => (Object.is(value, -0) ? '-0.0' : String(value));
