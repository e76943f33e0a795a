import type { Command } from 'commander';
import { formatInteger, formatNumber, formatPercent } from '../../charts/format.ts';
import type { PackReport } from '../../engine/types/pack.ts';
import { engine } from '../engine.ts';
import { readScenario } from '../input.ts';
import { jsonOption, scenarioCommand } from '../options.ts';
import { type JsonOption, paragraph, printReport, tableText } from '../output.ts';
import { throughputCell } from '../result-text.ts';

const shares = ['work', 'padding', 'traffic', 'idle', 'update'] as const;

function documentsText({ documents, workload, phase }: PackReport): string {
  const [median, mean, longest, perStep] = [
    documents.median,
    documents.mean,
    documents.longest,
    documents.per_step,
  ].map(formatInteger);
  return (
    `Phase ${phase}, on ${formatInteger(workload.gpus)} GPUs. A step holds about ${perStep} ` +
    `documents: median ${median} tokens, mean ${mean}, longest ${longest}, ` +
    `sigma ${formatNumber(documents.sigma)}.` +
    (documents.credit ? ` They follow ${documents.credit}.` : '')
  );
}

function forPeople(report: PackReport): (string | false)[] {
  const strategies = Object.entries(report.strategies);
  const speeds = tableText({
    columns: [
      { label: 'Packing' },
      { label: 'Layout' },
      ...['Tokens/rank', 'Tokens/s', 'Slowest step', 'Fastest step'].map((label) => ({
        label,
        format: formatInteger,
      })),
    ],
    rows: strategies.map(([name, result]) => [
      name,
      result?.label ?? 'not available',
      result?.tokens_per_rank || null,
      result && throughputCell(result),
      result?.spread?.low ?? null,
      result?.spread?.high ?? null,
    ]),
  });
  const times = tableText({
    columns: [{ label: 'GPU time' }, ...shares.map((label) => ({ label, format: formatPercent }))],
    rows: strategies.flatMap(([name, result]) =>
      result?.shares ? [[name, ...shares.map((share) => result.shares?.[share] ?? null)]] : [],
    ),
  });
  const runs = report.bound_tokens_per_s > 0;
  return [
    paragraph(report.text),
    paragraph(documentsText(report)),
    speeds,
    runs &&
      `No placement on these layouts passes ${formatInteger(report.bound_tokens_per_s)} tokens/s.`,
    runs && times,
    report.notes.map(paragraph).join('\n'),
  ];
}

export const pack: Command = scenarioCommand(
  'pack',
  'compare four ways to place documents of mixed length on the GPUs',
)
  .option('--phase <index>', 'the phase, counted from 0 (default: the first with documents)')
  .addOption(jsonOption())
  .action(async (source: string, { json, ...options }: JsonOption & { phase?: string }) => {
    const request = { scenario: await readScenario(source), sample: Boolean(json), ...options };
    printReport(await engine.call('pack', request), { json }, forPeople);
  });
