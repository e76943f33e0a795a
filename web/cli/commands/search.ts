import type { Command } from 'commander';
import { formatCount, formatDuration, formatInteger } from '../../charts/format.ts';
import { engine } from '../../engine/node-engine.ts';
import type { SearchReport } from '../../engine/types/search.ts';
import { readScenario } from '../input.ts';
import { jsonOption, type WorkloadOptions, workloadCommand } from '../options.ts';
import { type JsonOption, printReport, tableText } from '../output.ts';
import { resultCells, resultColumns, shortfallText } from '../result-text.ts';

interface Options extends WorkloadOptions, JsonOption {
  top?: string;
  exhaustive?: boolean;
}

function forPeople({ layouts, shortfall, evaluated, seconds }: SearchReport): string[] {
  const ranking = () =>
    tableText({
      columns: [{ label: 'Rank', format: formatInteger }, ...resultColumns],
      rows: layouts.map((result, index) => [index + 1, ...resultCells(result)]),
    });
  return [
    shortfall ? shortfallText(shortfall) : ranking(),
    `Scored ${formatCount(evaluated, 'layout')} in ${formatDuration(seconds)}.`,
  ];
}

export const search: Command = workloadCommand('search', 'rank the layouts that fit, best first')
  .option('--top <count>', 'only the best few')
  .option('--exhaustive', 'score every layout, with no pruning')
  .addOption(jsonOption())
  .action(async (source: string, { json, ...options }: Options) => {
    const scenario = await readScenario(source);
    printReport(await engine.call('search', { scenario, ...options }), { json }, forPeople);
  });
