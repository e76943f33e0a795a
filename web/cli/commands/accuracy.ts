import { Command } from 'commander';
import { formatDuration } from '../../charts/format.ts';
import { kindsTable, sourcesTable } from '../../charts/runs/error-tables.ts';
import type { AccuracyReport } from '../../engine/types/accuracy.ts';
import { engine } from '../engine.ts';
import { jsonOption } from '../options.ts';
import { type JsonOption, paragraph, printReport, tableText } from '../output.ts';

function forPeople(report: AccuracyReport): string[] {
  const { sources, worst, method } = report;
  return [
    'The error of step time on a cluster that the fit has not seen:',
    tableText(kindsTable(report)),
    paragraph(method),
    tableText(sourcesTable(report)),
    tableText({
      columns: [
        ...['Worst runs', 'Model', 'Layout'].map((label) => ({ label })),
        ...['Measured', 'Source left out'].map((label) => ({ label, format: formatDuration })),
      ],
      rows: worst.map((run) => [run.id, run.model, run.label, run.measured_s, run.held_out_s]),
    }),
    ...sources.flatMap(({ name, caveat }) => (caveat ? [paragraph(`${name}: ${caveat}`)] : [])),
  ];
}

export const accuracy: Command = new Command('accuracy')
  .description("show the predictor's errors on published training runs")
  .addOption(jsonOption())
  .action(async (options: JsonOption) => {
    printReport(await engine.call('accuracy', {}), options, forPeople);
  });
