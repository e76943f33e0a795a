export type Cell = string | number | boolean | null | undefined;
type Rows = readonly (readonly Cell[])[];

const signedNumber = /^[+-]\d[\d.,]*(?:e[+-]?\d+)?%?$/i;

/** A spreadsheet runs a cell that starts as a formula does, unless an apostrophe comes first. */
function csvCell(cell: Cell): string {
  let text = String(cell ?? '');
  if (/^\s*[=+\-@]|^[\t\r]/.test(text) && !signedNumber.test(text)) text = `'${text}`;
  // Semicolons and tabs are quoted too, since some spreadsheets split on them.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function markdownCell(cell: Cell): string {
  return String(cell ?? '')
    .replace(/[\\`*[\]<>|&~$]|\b_|_\b/g, '\\$&')
    .replace(/[\r\n]+/g, ' ');
}

export function toCsv(header: readonly string[], rows: Rows): string {
  return [header, ...rows].map((row) => `${row.map(csvCell).join(',')}\n`).join('');
}

export function toMarkdown(header: readonly string[], rows: Rows): string {
  return [header, header.map(() => '---'), ...rows]
    .map((row) => `| ${row.map(markdownCell).join(' | ')} |\n`)
    .join('');
}
