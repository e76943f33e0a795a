import { join } from 'node:path';
import type { Command } from 'commander';
import { formatCount } from '../../charts/format.ts';
import { argumentLine, launchSpan } from '../../charts/launch-text.ts';
import { badInput, messageOf } from '../../engine/errors.ts';
import { openScenario, openView } from '../../engine/scenario-source.ts';
import type {
  ExportPhase,
  ExportReport,
  ExportRequest,
  ExportTarget,
} from '../../engine/types/export.ts';
import { engine } from '../engine.ts';
import { readScenarioSource, withPlainOption } from '../input.ts';
import { type NewFile, writeNewFiles } from '../new-files.ts';
import {
  jsonOption,
  type PlainOption,
  phaseIndex,
  phaseOption,
  plainOption,
  requireFitOption,
  scenarioCommand,
} from '../options.ts';
import { type JsonOption, paragraph, printReport, reportNoFit, warn } from '../output.ts';

interface Options extends JsonOption, PlainOption {
  to?: ExportTarget;
  out?: string;
  phase?: number;
  layout?: string;
  requireFit?: boolean;
}

function labelled(label: string, sentences: string[]): string {
  return sentences.map((sentence) => paragraph(`${label}: ${sentence}`)).join('\n');
}

function phaseText(phase: ExportPhase, index: number): (string | false)[] {
  const title = `== Launch ${index + 1}, at ${formatCount(phase.seq, 'token')}`;
  const files = Object.entries(phase.files).filter(([name]) => name !== 'layout.sh');
  return [
    phase.fits ? `${title}: ${launchSpan(phase)}\n${phase.label}` : title,
    Object.entries(phase.env)
      .map(([name, value]) => `export ${name}=${value}`)
      .join('\n'),
    argumentLine(phase).replace(/ (?=--|\S+:)/g, ' \\\n'),
    ...files.map(([name, text]) => `-- ${name}\n${text.trimEnd()}`),
    phase.remove.length > 0 && paragraph(`Remove from your script: ${phase.remove.join(' ')}`),
    labelled('Checkpoint', phase.checkpoint),
    labelled('Warning', phase.warnings),
  ];
}

function forPeople(report: ExportReport): (string | false)[] {
  return [
    `For ${report.target_version}.`,
    labelled('Warning', report.warnings),
    ...report.phases.flatMap(phaseText),
    report.completes &&
      paragraph('--out FOLDER also writes run.sh and run.sbatch, which run the launches in turn.'),
  ];
}

async function writeFiles(folder: string, { phases, scripts }: ExportReport): Promise<void> {
  const files = phases.flatMap(({ files }, index) =>
    Object.entries(files).map(
      ([name, text]): NewFile => [join(folder, `launch-${index + 1}`, name), text],
    ),
  );
  for (const [name, text] of Object.entries(scripts)) files.push([join(folder, name), text]);
  await writeNewFiles(files).catch((error: NodeJS.ErrnoException) => {
    const cause =
      error.code === 'EEXIST'
        ? `${JSON.stringify(error.path)} is already there, and is not replaced`
        : `cannot write there (${messageOf(error)})`;
    throw badInput('--out', `${cause}. Nothing was written`);
  });
}

/** The options come first, and then what the reader of a link had chosen. */
async function requestFor(source: string, options: Options): Promise<ExportRequest> {
  const text = await readScenarioSource(source);
  const scenario = await withPlainOption(openScenario(text), options);
  const view: Pick<ExportRequest, 'layout' | 'phase'> = openView(text) ?? {};
  const request = { scenario, ...(options.to !== undefined && { to: options.to }) };
  const layout = options.layout ?? view.layout;
  if (!layout) {
    if (options.phase !== undefined) throw badInput('--phase', 'needs --layout');
    return request;
  }
  const lastPhase = async () => (await engine.call('plan', { scenario })).phases.length - 1;
  return { ...request, layout, phase: options.phase ?? view.phase ?? (await lastPhase()) };
}

export const exportPlan: Command = scenarioCommand(
  'export',
  "write the plan as each phase's flags, environment and files",
)
  .option(
    '--to <target>',
    "megatron, torchtitan, deepspeed or accelerate; the scenario's by default",
  )
  .option('--out <folder>', "also write each launch's files, and scripts that run them all")
  .option('--layout <axes>', "launch this in place of the plan's layout, in --phase or the last")
  .addOption(phaseOption().argParser(phaseIndex))
  .addOption(plainOption())
  .addOption(requireFitOption())
  .addOption(jsonOption())
  .action(async (source: string, options: Options) => {
    const { json = false, out, requireFit } = options;
    const report = await engine.call('export', await requestFor(source, options));
    const stops = requireFit && !report.completes;
    if (out !== undefined && !stops) await writeFiles(out, report);
    for (const refusal of report.refused) warn(refusal.text);
    printReport(report, { json }, forPeople);
    if (stops) reportNoFit();
  });
