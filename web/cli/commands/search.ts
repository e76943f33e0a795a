import type { Command } from 'commander';
import { formatCount, formatDuration, formatInteger } from '../../charts/format.ts';
import { tuningWords } from '../../charts/tuning-words.ts';
import type { Result } from '../../engine/types/layout.ts';
import type { SearchReport } from '../../engine/types/search.ts';
import { engine } from '../engine.ts';
import { readScenario } from '../input.ts';
import { jsonOption, type WorkloadOptions, workloadCommand } from '../options.ts';
import { type JsonOption, printReport, tableText } from '../output.ts';
import { resultCells, resultColumns, shortfallText } from '../result-text.ts';

interface Options extends WorkloadOptions, JsonOption {
  top?: string;
  exhaustive?: boolean;
}

function notes({ safe, layout }: Result): string {
  return [safe ? '' : 'not safe', tuningWords(layout)].filter(Boolean).join(' · ');
}

function forPeople({ layouts, shortfall, evaluated, seconds }: SearchReport): string[] {
  const ranking = () =>
    tableText({
      columns: [{ label: 'Rank', format: formatInteger }, ...resultColumns, { label: 'Notes' }],
      rows: layouts.map((result, index) => [index + 1, ...resultCells(result), notes(result)]),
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
  .action(async (source: string, { json, plain, ...options }: Options) => {
    const scenario = await readScenario(source, { plain });
    printReport(await engine.call('search', { scenario, ...options }), { json }, forPeople);
  });
