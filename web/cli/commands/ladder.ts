import type { Command } from 'commander';
import { rungColumns } from '../../charts/ladder/answers.ts';
import type { LadderReport } from '../../engine/types/ladder.ts';
import { engine } from '../engine.ts';
import { readScenario } from '../input.ts';
import { jsonOption, phaseOption, scenarioCommand } from '../options.ts';
import { type JsonOption, paragraph, printReport, tableText } from '../output.ts';

function forPeople(report: LadderReport): string[] {
  const columns = rungColumns(report);
  const details = report.rungs.map(
    ({ label, settings, text }) => `${label}${settings && ` (${settings})`}: ${text}`,
  );
  return [
    paragraph(report.text),
    tableText({
      columns: [{ label: 'Way to train' }, ...columns],
      rows: report.rungs.map((rung) => [
        rung.own ? `${rung.label} (yours)` : rung.label,
        ...columns.map((column) => column.value(rung)),
      ]),
    }),
    details.map(paragraph).join('\n'),
    report.notes.map(paragraph).join('\n'),
  ];
}

export const ladder: Command = scenarioCommand(
  'ladder',
  'compare full training, 8-bit state, offload, LoRA and QLoRA',
)
  .addOption(phaseOption())
  .addOption(jsonOption())
  .action(async (source: string, { json, ...options }: JsonOption & { phase?: string }) => {
    const scenario = await readScenario(source);
    printReport(await engine.call('ladder', { scenario, ...options }), { json }, forPeople);
  });
