import { formatInteger, formatNumber, formatPercent } from '../charts/format.ts';
import { trains, whyNot } from '../charts/plan/strategies.ts';
import type { Cell, Column } from '../charts/table.ts';
import type { Result } from '../engine/types/layout.ts';
import type { Shortfall } from '../engine/types/search.ts';
import { paragraph } from './output.ts';

export const resultColumns: Column[] = [
  { label: 'Layout' },
  { label: 'Tokens/s', format: formatInteger },
  { label: 'Step (s)', format: formatNumber },
  { label: 'Memory (GiB)', format: formatNumber },
  { label: 'MFU', format: formatPercent },
];

export function throughputCell(result: Result): Cell {
  return trains(result) ? result.tokens_per_s : whyNot(result);
}

export function labelWithPacking({ label, packing }: Result): string {
  return packing ? `${label}, ${packing} packing` : label;
}

export function resultCells(result: Result): Cell[] {
  const { step_time_s, required_memory_gib, mfu } = result;
  return [labelWithPacking(result), throughputCell(result), step_time_s, required_memory_gib, mfu];
}

export function shortfallText({ text, remedies }: Shortfall): string {
  return [paragraph(text), ...remedies.map((remedy) => `  - ${remedy.text}`)].join('\n');
}
