import { Command } from 'commander';
import { formatDuration, formatInteger, formatPercent } from '../../charts/format.ts';
import type { Cell } from '../../charts/table.ts';
import { engine } from '../../engine/node-engine.ts';
import type { AccuracyReport, ErrorSummary } from '../../engine/types/accuracy.ts';
import { jsonOption } from '../options.ts';
import { type JsonOption, paragraph, printReport, tableText } from '../output.ts';

function errorCells(name: string, errors: ErrorSummary): Cell[] {
  return [
    name,
    errors.runs,
    errors.median_error,
    errors.held_out_median_error,
    errors.held_out_p90_error,
  ];
}

function forPeople({ overall, sources, worst, method }: AccuracyReport): string[] {
  const errors = ['Median error', 'Model left out', '90th percentile, left out'];
  return [
    tableText({
      columns: [
        { label: 'Source' },
        { label: 'Runs', format: formatInteger },
        ...errors.map((label) => ({ label, format: formatPercent })),
      ],
      rows: [
        ...sources.map((source) => errorCells(source.name, source)),
        errorCells('all', overall),
      ],
    }),
    paragraph(`Model left out: ${method}`),
    tableText({
      columns: [
        ...['Worst runs', 'Model', 'Layout'].map((label) => ({ label })),
        ...['Measured', 'Model left out'].map((label) => ({ label, format: formatDuration })),
      ],
      rows: worst.map((run) => [run.id, run.model, run.label, run.measured_s, run.held_out_s]),
    }),
    ...sources.flatMap(({ name, caveat }) => (caveat ? [paragraph(`${name}: ${caveat}`)] : [])),
  ];
}

export const accuracy: Command = new Command('accuracy')
  .description("show the model's errors on published training runs")
  .addOption(jsonOption())
  .action(async (options: JsonOption) => {
    printReport(await engine.call('accuracy', {}), options, forPeople);
  });
