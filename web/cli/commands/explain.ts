import type { Command } from 'commander';
import {
  formatBytes,
  formatCount,
  formatDuration,
  formatGib,
  formatNumber,
  formatPercent,
} from '../../charts/format.ts';
import type { Column } from '../../charts/table.ts';
import type { ExplainReport, Term } from '../../engine/types/explain.ts';
import { engine } from '../engine.ts';
import { readScenario } from '../input.ts';
import { jsonOption, type WorkloadOptions, workloadCommand } from '../options.ts';
import { type JsonOption, paragraph, printReport, tableText } from '../output.ts';
import { resultCells, resultColumns } from '../result-text.ts';

interface Options extends WorkloadOptions, JsonOption {
  layout?: string;
}

function termsText(title: string, amounts: Column, terms: Term[]): string {
  const total = terms.reduce((sum, term) => sum + term.amount, 0);
  const rows = [...terms.filter((term) => term.amount > 0), { label: 'Total', amount: total }];
  return tableText({
    columns: [{ label: title }, amounts, { label: 'Share', format: formatPercent }],
    rows: rows.map(({ label, amount }) => [label, amount, amount / total]),
  });
}

function trafficText(bytesByAxis: Record<string, number>): string | false {
  const rows = Object.entries(bytesByAxis).filter(([, bytes]) => bytes > 0);
  const columns = [{ label: 'Axis' }, { label: 'Sent a step, by all GPUs', format: formatBytes }];
  return rows.length > 0 && tableText({ columns, rows });
}

function forPeople(report: ExplainReport): (string | false)[] {
  const { terms, required_memory_gib, capacity_gib, trainable_params } = report;
  const extras = terms.overhead.map(({ label, amount }) => `${label} (${formatGib(amount)})`);
  const overhead = extras.length > 0 ? `, with ${extras.join(' and ')}` : '';
  return [
    tableText({ columns: resultColumns, rows: [resultCells(report)] }),
    paragraph(report.why),
    termsText('A step', { label: 'Time', format: formatDuration }, terms.time),
    termsText('The fullest GPU', { label: 'GiB', format: formatNumber }, terms.memory),
    paragraph(
      `It needs ${formatGib(required_memory_gib)} of ${formatGib(capacity_gib)}${overhead}.`,
    ),
    terms.host.some((term) => term.amount > 0) &&
      termsText(
        `A server's memory, of ${formatGib(report.host_capacity_gib)}`,
        { label: 'GiB', format: formatNumber },
        terms.host,
      ),
    trainable_params !== null && `It trains ${formatCount(trainable_params, 'parameter')}.`,
    trafficText({ ...report.traffic.bytes_by_axis }),
    ...(report.trust?.notes.map((note) => paragraph(note.text)) ?? []),
  ];
}

export const explain: Command = workloadCommand(
  'explain',
  "break one layout's time, memory and traffic into terms",
)
  .option('--layout <axes>', 'such as dp=8,tp=8,pp=1; axes left out take their best value')
  .addOption(jsonOption())
  .action(async (source: string, { json = false, plain, ...options }: Options) => {
    const request = { scenario: await readScenario(source, { plain }), matrix: json, ...options };
    printReport(await engine.call('explain', request), { json }, forPeople);
  });
