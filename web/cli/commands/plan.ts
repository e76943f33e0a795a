import type { Command } from 'commander';
import * as format from '../../charts/format.ts';
import { isRetuned, nameOf } from '../../charts/plan/strategies.ts';
import { causeOfSwitch } from '../../charts/timeline/events.ts';
import type { PlanReport, Strategy } from '../../engine/types/plan.ts';
import { engine } from '../engine.ts';
import { readScenario } from '../input.ts';
import {
  jsonOption,
  type PlainOption,
  plainOption,
  requireFitOption,
  scenarioCommand,
} from '../options.ts';
import { type JsonOption, paragraph, printReport, reportNoFit, tableText } from '../output.ts';
import {
  labelWithPacking,
  resultCells,
  resultColumns,
  shortfallText,
  throughputCell,
} from '../result-text.ts';

function strategiesOf(plan: PlanReport): [Strategy, string][] {
  const yours = isRetuned(plan) ? 'Yours, retuned' : 'Yours';
  return [
    ['adaptive', 'Adaptive'],
    ['static_small', 'Static-small'],
    ['static_robust', plan.yours ? yours : 'Static-robust'],
  ];
}

function phasesText(plan: PlanReport): string {
  const strategies = strategiesOf(plan);
  const table = tableText({
    columns: [
      { label: 'Phase', format: format.formatInteger },
      { label: 'Length', format: format.formatLength },
      { label: 'GPUs', format: format.formatInteger },
      ...strategies.map(([, label]) => ({ label, format: format.formatInteger })),
      { label: 'Gain', format: format.formatSpeedup },
      { label: 'Adaptive layout' },
    ],
    rows: plan.phases.map((phase, index) => [
      index,
      phase.seq,
      phase.gpus,
      ...strategies.map(([name]) => throughputCell(phase[name])),
      phase.gain,
      labelWithPacking(phase.adaptive),
    ]),
  });
  return `Tokens/s by phase\n${table}`;
}

function totalsText(plan: PlanReport): string {
  const { totals, speedup, yours } = plan;
  const runs = strategiesOf(plan).map(([name, label]) => ({ label, ...totals[name] }));
  if (yours && isRetuned(plan)) runs.push({ label: 'Yours, as it stands', ...yours.totals });
  const table = tableText({
    columns: [
      { label: 'Whole run' },
      { label: 'Tokens', format: format.formatCompact },
      { label: 'Time', format: format.formatDuration },
      { label: 'Tokens/s', format: format.formatInteger },
      { label: 'Switches', format: format.formatInteger },
      { label: 'Completes' },
    ],
    rows: runs.map(({ label, tokens, seconds, tokens_per_s, switches, completed }) => [
      label,
      tokens,
      seconds,
      tokens_per_s,
      switches,
      completed ? 'yes' : 'no',
    ]),
  });
  if (speedup === null) return table;
  return `${table}\nSpeedup over ${nameOf(plan, 'static_robust')}: ${format.formatSpeedup(speedup)}`;
}

const sentences = (lines: string[]): string => lines.map(paragraph).join('\n');

function recommendationLines({ recommendation }: PlanReport): string[] {
  const { warning, margin_text, plain_text, can_be_plain } = recommendation ?? {};
  return [
    warning,
    margin_text,
    plain_text,
    can_be_plain && 'Add --plain to take plain layouts.',
  ].filter((line) => typeof line === 'string');
}

/** With no switch to weigh, there is one strategy. */
function onePhaseText(plan: PlanReport): (string | null)[] {
  const {
    verdict,
    phases: [phase],
    notes,
  } = plan;
  const { adaptive, shortfall, trust } = phase;
  return [
    paragraph(verdict.text),
    adaptive.fits ? tableText({ columns: resultColumns, rows: [resultCells(adaptive)] }) : null,
    shortfall && shortfallText(shortfall),
    sentences(recommendationLines(plan)),
    sentences([
      ...(adaptive.fits
        ? [
            `A GPU-hour is priced at ${format.formatMoney(verdict.price_per_gpu_hour, verdict.currency, 3)}.`,
          ]
        : []),
      ...(trust?.notes.map(({ text }) => text) ?? []),
      ...notes,
    ]),
  ];
}

function forPeople(plan: PlanReport): (string | null)[] {
  if (plan.verdict.one_phase) return onePhaseText(plan);
  return [
    paragraph(`${plan.verdict.text} ${plan.verdict.switch_text}`),
    phasesText(plan),
    totalsText(plan),
    ...plan.phases.map(
      ({ shortfall }, index) => shortfall && `Phase ${index}: ${shortfallText(shortfall)}`,
    ),
    sentences(
      plan.switches.map(
        (change) =>
          `Switch ${change.number}, ${causeOfSwitch(change, plan.gpus_per_node)}: ${change.why}`,
      ),
    ),
    sentences(recommendationLines(plan)),
    sentences([
      ...new Set(plan.phases.flatMap(({ trust }) => trust?.notes.map(({ text }) => text) ?? [])),
      ...plan.notes,
    ]),
  ];
}

export const plan: Command = scenarioCommand(
  'plan',
  'choose a layout for each phase, and compare with holding one',
)
  .addOption(plainOption())
  .addOption(requireFitOption())
  .addOption(jsonOption())
  .action(async (source: string, options: JsonOption & PlainOption & { requireFit?: boolean }) => {
    const scenario = await readScenario(source, options);
    const report = await engine.call('plan', { scenario });
    printReport(report, options, forPeople);
    if (options.requireFit && !report.totals.adaptive.completed) reportNoFit();
  });
