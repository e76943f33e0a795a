import type { Command } from 'commander';
import { formatInteger, formatNumber } from '../../charts/format.ts';
import { sizingAnswers } from '../../charts/sizing/answers.ts';
import type { SizingCurve, SizingReport } from '../../engine/types/sizing.ts';
import { engine } from '../engine.ts';
import { readScenario } from '../input.ts';
import { append, jsonOption, scenarioCommand } from '../options.ts';
import { type JsonOption, paragraph, printReport, tableText } from '../output.ts';

interface SizingOptions extends JsonOption {
  days?: string;
  accelerator?: string[];
}

function curveText({ points }: SizingCurve): string {
  return tableText({
    columns: [
      { label: 'GPUs', format: formatInteger },
      { label: 'Days', format: formatNumber },
      { label: 'GPU-hours', format: formatNumber },
    ],
    rows: points.map(({ gpus, days, gpu_hours }) => [gpus, days, gpu_hours]),
  });
}

function forPeople(report: SizingReport): (string | false)[] {
  const [first, ...others] = report.curves;
  return [
    ...report.curves.map(({ label, text }) => paragraph(`${label}: ${text}`)),
    others.length > 0
      ? tableText(sizingAnswers(report))
      : first.points.length > 0 && curveText(first),
  ];
}

export const sizing: Command = scenarioCommand(
  'sizing',
  'find the fewest GPUs that fit, or that meet a deadline',
)
  .option('--days <days>', 'a deadline')
  .option('--accelerator <name>', "in place of the scenario's; repeat it to compare", append)
  .addOption(jsonOption())
  .action(async (source: string, { json, days, accelerator }: SizingOptions) => {
    const report = await engine.call('sizing', {
      scenario: await readScenario(source),
      ...(days !== undefined && { deadline_days: days }),
      ...(accelerator && { accelerators: accelerator }),
    });
    printReport(report, { json }, forPeople);
  });
