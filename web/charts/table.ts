import { NO_VALUE } from './format.ts';

export type Cell = string | number | null;

export interface Column {
  /** With its unit: "Step time (s)". */
  label: string;
  /** How its numbers read to people. CSV keeps every digit. */
  format?: (value: number) => string;
  /** A phone leaves it out of sight, and its files keep it. */
  only?: 'wide';
}

export interface Table {
  columns: Column[];
  rows: Cell[][];
}

export function cellText(cell: Cell | undefined, column: Column | undefined): string {
  if (typeof cell === 'number') return column?.format?.(cell) ?? String(cell);
  return cell ?? NO_VALUE;
}

function csvField(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  // A spreadsheet would run such text as a formula; the apostrophe keeps it text.
  const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
  // Some locales split on semicolons or tabs, which would start a new cell.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function toCsv({ columns, rows }: Table): string {
  const lines = [columns.map((column) => column.label), ...rows];
  return lines.map((line) => `${line.map(csvField).join(',')}\r\n`).join('');
}

function markdownField(text: string): string {
  return text.replace(/[\\`*_[\]<>|&~$]/g, '\\$&').replace(/\s*[\r\n]\s*/g, ' ');
}

export function toMarkdown({ columns, rows }: Table): string {
  const lines = [
    columns.map((column) => markdownField(column.label)),
    columns.map((column) => (column.format ? '---:' : '---')),
    ...rows.map((row) => row.map((cell, index) => markdownField(cellText(cell, columns[index])))),
  ];
  return lines.map((line) => `| ${line.join(' | ')} |\n`).join('');
}
