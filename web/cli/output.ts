import { cellText, type Table } from '../charts/table.ts';

/** Control characters and direction overrides would let a name redraw the terminal. */
const unprintable = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** The escapes are JSON's, so JSON keeps its meaning. */
function printable(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(unprintable, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function print(text: string): void {
  process.stdout.write(`${printable(text).replace(/\n$/, '')}\n`);
}

/** One line on standard error. */
export function warn(message: string): void {
  process.stderr.write(`shardshift: ${printable(message).trim().replaceAll('\n', ' ')}\n`);
}

/** A list of plain values, such as a row of the traffic matrix, stays on one line. */
function jsonText(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(/\[\n[^[\]{}"]*\]/g, (list) =>
    list.replace(/\s+/g, '').replaceAll(',', ', '),
  );
}

export interface JsonOption {
  json?: boolean;
}

type Block = string | false | null | undefined;

/** Prints a report as JSON, or as the blocks that `forPeople` gives, with a blank line between. */
export function printReport<Report>(
  report: Report,
  { json }: JsonOption,
  forPeople: (report: Report) => Block[],
): void {
  print(json ? jsonText(report) : forPeople(report).filter(Boolean).join('\n\n'));
}

/** Columns with a `format` hold numbers, and align right. */
export function tableText({ columns, rows }: Table): string {
  const header = columns.map((column) => column.label);
  const body = rows.map((row) =>
    row.map((cell, i) => printable(cellText(cell, columns[i])).replace(/[\n\t]/g, ' ')),
  );
  const widths = header.map((label, i) =>
    body.reduce((widest, row) => Math.max(widest, row[i]?.length ?? 0), label.length),
  );
  const align = (text: string, i: number) =>
    columns[i]?.format ? text.padStart(widths[i]) : text.padEnd(widths[i]);
  return [header, widths.map((width) => '─'.repeat(width)), ...body]
    .map((line) => line.map(align).join('  ').trimEnd())
    .join('\n');
}

/** Wraps prose at 100 columns. */
export function paragraph(text: string): string {
  return text.replace(/(.{1,100})(?: +|$)/g, '$1\n').trimEnd();
}

export function warningsText(warnings: string[]): string {
  return warnings.map((warning) => paragraph(`Warning: ${warning}`)).join('\n');
}

const noFitStatus = 3;

/** For --require-fit, once the report is out. */
export function reportNoFit(): void {
  warn('the run cannot complete');
  process.exitCode = noFitStatus;
}
