import { Command } from 'commander';
import { formatCount, formatDuration, formatPercent, formatSpeedup } from '../../charts/format.ts';
import type { CalibrateReport, SuggestedRun } from '../../engine/types/calibrate.ts';
import { engine } from '../engine.ts';
import { jsonOption } from '../options.ts';
import { type JsonOption, paragraph, printReport, tableText, warn } from '../output.ts';
import { readRunsOrLog } from '../runs-input.ts';

function suggestion(run: SuggestedRun): string {
  const size = `${formatCount(run.seq, 'token')} on ${formatCount(run.gpus, 'GPU')}`;
  return paragraph(`Measure next: ${run.label}, at ${size}. ${run.why}`);
}

function forPeople(report: CalibrateReport): string[] {
  const [before, after] = [report.error_before, report.error_after].map((error) =>
    formatPercent(error),
  );
  return [
    `Median error over ${formatCount(report.runs.length, 'run')}: ${before} before, ${after} after.`,
    tableText({
      columns: [
        { label: 'Run' },
        ...['Measured', 'Before', 'After'].map((label) => ({ label, format: formatDuration })),
      ],
      rows: report.runs.map((run) => [
        run.id || run.label,
        run.measured_s,
        run.before_s,
        run.after_s,
      ]),
    }),
    tableText({
      columns: [
        { label: 'Term' },
        { label: 'Time', format: formatSpeedup },
        { label: 'Exercised' },
      ],
      rows: report.terms.map((term) => [term.label, term.factor, term.exercised ? 'yes' : 'no']),
    }),
    ...report.next_runs.map(suggestion),
    'With --json it prints "calibration", which a scenario takes under the same name.',
  ];
}

export const calibrate: Command = new Command('calibrate')
  .description("adjust the predictor to a table of your own measured runs, or to a job's log")
  .argument('<runs>', 'a CSV or Markdown table, a log, or - for standard input')
  .option(
    '--scenario <scenario>',
    'lend the rows its job, add to its calibration, and name the runs to measure next',
  )
  .addOption(jsonOption())
  .action(async (path: string, options: JsonOption & { scenario?: string }) => {
    const report = await engine.call('calibrate', await readRunsOrLog(path, options.scenario));
    for (const warning of report.warnings) warn(warning);
    printReport(report, options, forPeople);
  });
