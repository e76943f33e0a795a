import { Command } from 'commander';
import { toCsv } from '../../charts/table.ts';
import { engine } from '../engine.ts';
import { jsonOption } from '../options.ts';
import { print, warn } from '../output.ts';
import { readRuns } from '../runs-input.ts';

const figures = ['step_time_s', 'peak_memory_gib', 'reserved_memory_gib'] as const;

export const predict: Command = new Command('predict')
  .description('predict the step time and memory of each row of a table, as CSV')
  .argument('<runs>', 'a CSV or Markdown table, or - for standard input')
  .option('--scenario <scenario>', 'lend the rows its model, cluster, training and calibration')
  .addOption(jsonOption().hideHelp())
  .action(async (path: string, options: { scenario?: string }) => {
    const { rows, warnings } = await engine.call('predict', await readRuns(path, options.scenario));
    for (const warning of warnings) warn(warning);
    print(
      toCsv({
        columns: ['id', ...figures, 'fits', 'error_band', 'safe'].map((label) => ({ label })),
        rows: rows.map((row) => [
          row.id,
          ...figures.map((name) => row[name]),
          Number(row.fits),
          row.error_band,
          Number(row.safe),
        ]),
      }),
    );
  });
