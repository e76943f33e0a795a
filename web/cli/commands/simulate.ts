import type { Command } from 'commander';
import * as format from '../../charts/format.ts';
import type { SimulateReport } from '../../engine/types/simulate.ts';
import { engine } from '../engine.ts';
import { readScenario } from '../input.ts';
import { jsonOption, type PlainOption, plainOption, scenarioCommand } from '../options.ts';
import { type JsonOption, paragraph, printReport, tableText } from '../output.ts';

interface Options extends JsonOption {
  timeline?: boolean;
}

function forPeople({ text, policies, notes }: SimulateReport): string[] {
  const table = tableText({
    columns: [
      { label: 'Policy' },
      { label: 'Tokens', format: format.formatCompact },
      { label: 'Time', format: format.formatDuration },
      { label: 'Not training', format: format.formatDuration },
      { label: 'Switches', format: format.formatInteger },
      { label: 'For the same tokens' },
    ],
    rows: Object.values(policies).map((policy) => [
      policy.label,
      policy.tokens,
      policy.seconds,
      policy.stall_seconds,
      policy.switches,
      policy.standing,
    ]),
  });
  return [paragraph(text), table, notes.map(paragraph).join('\n')];
}

export const simulate: Command = scenarioCommand(
  'simulate',
  'run six switching policies through the workload, with noise',
)
  .option('--timeline', "with --json, add each policy's layouts, stalls and switches over time")
  .addOption(plainOption())
  .addOption(jsonOption())
  .action(async (source: string, { json, timeline, plain }: Options & PlainOption) => {
    const scenario = await readScenario(source, { plain });
    printReport(await engine.call('simulate', { scenario, timeline }), { json }, forPeople);
  });
