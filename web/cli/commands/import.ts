import { existsSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import { badInput, EngineError } from '../../engine/errors.ts';
import { fetchHubConfig, hubName } from '../../engine/hub.ts';
import { type FileToImport, importFiles, mayBeDocuments } from '../../engine/import-files.ts';
import type { ImportReport, LengthsKind } from '../../engine/types/import.ts';
import { engine } from '../engine.ts';
import { readScenario } from '../input.ts';
import { readTextOrLog } from '../log-input.ts';
import { append, jsonOption, phaseIndex } from '../options.ts';
import {
  type JsonOption,
  paragraph,
  printReport,
  tableText,
  warn,
  warningsText,
} from '../output.ts';
import { resultCells, resultColumns } from '../result-text.ts';
import { flagBlocks } from '../watch-text.ts';

interface Options extends JsonOption {
  hub?: boolean;
  into?: string;
  name?: string;
  scenario?: boolean;
  set?: Record<string, string>;
  arg?: string[];
  model?: string;
  accelerator?: string;
  gpus?: string;
  seq?: string;
  as?: LengthsKind;
  column?: string;
  phase?: number;
}

const suppliedBy = {
  model: '--model or its config.json',
  accelerator: '--accelerator',
  gpus: '--gpus',
  seq: '--seq',
};

function listed(title: string, names: string[] = []): string | false {
  return names.length > 0 && paragraph(`${title}: ${names.join(', ')}`);
}

function comparisonText({ comparison }: ImportReport): string[] {
  if (!comparison) return [];
  const rows = comparison.results.map((result, i) => [
    i ? 'Best' : 'Yours',
    ...resultCells(result),
  ]);
  return [
    tableText({ columns: [{ label: '' }, ...resultColumns], rows }),
    paragraph(comparison.why),
  ];
}

function otherReading({ could_be }: ImportReport, { as }: Options): string | false {
  return could_be !== undefined && !as && `Add --as ${could_be} to read them that way.`;
}

function forPeople(report: ImportReport, options: Options): (string | false)[] {
  const hasScenario = options.into !== undefined;
  const { answer = [], assumed = [] } = report;
  // Figures for the default model would only mislead.
  const hasModel = hasScenario || !assumed.includes('model');
  const supply = listed(
    'Give your own with',
    assumed.map((part) => suppliedBy[part]),
  );
  return [
    [...answer.map(paragraph), supply].filter(Boolean).join('\n'),
    ...flagBlocks(report.watch?.advice?.flags),
    ...(hasModel || report.log ? [paragraph(report.summary), ...comparisonText(report)] : []),
    warningsText(report.warnings),
    otherReading(report, options),
    listed('Files that it refers to, which you can name beside it', report.missing_files),
    listed('Unresolved variables (give them with --set NAME=VALUE, or --arg)', report.unresolved),
    listed(report.kind === 'recipe' ? 'Ignored settings' : 'Ignored flags', report.ignored),
    'Add --scenario to print a scenario for the other commands.',
  ];
}

async function fromHub(typed: string): Promise<FileToImport> {
  const name = hubName(typed);
  if (!name) throw badInput('--hub', 'needs a model name, written as owner/model');
  return { file: await fetchHubConfig(typed, process.env.HF_ENDPOINT || undefined), name };
}

async function readFiles(paths: string[], { hub, name }: Options): Promise<FileToImport[]> {
  const isHubName = (path: string): boolean => paths.length === 1 || !existsSync(path);
  const read = async (path: string): Promise<FileToImport> => ({
    ...(hub && isHubName(path)
      ? await fromHub(path)
      : { file: await readTextOrLog(path, 'file'), fileName: path }),
    ...(name !== undefined && { name }),
  });
  return Promise.all(paths.map(read));
}

function addVariable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=\s]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return { ...earlier, [name]: value };
}

function withWaysOut(error: unknown, { model, as }: Options): never {
  if (!(error instanceof EngineError)) throw error;
  if (mayBeDocuments(error.field, { lengths_as: as })) {
    const way = '. If these are the lengths of documents, add --as documents';
    throw new EngineError(error.field, error.message + way, error.range);
  }
  if (model !== undefined || error.field !== 'model') throw error;
  const ways = ', add --hub and its name on the Hub, or choose a preset with --model';
  throw new EngineError(error.field, error.message + ways);
}

export const importFile: Command = new Command('import')
  .description(
    'read a recipe, a launch script, a log, a config.json, or a table of phases, lengths or runs',
  )
  .argument('<files...>', 'files that together make one job, or - for standard input')
  .option('--hub', 'take a name on the Hugging Face Hub in place of a file, and fetch its config')
  .option('--into <scenario>', 'the scenario to bring it into')
  .option('--name <name>', "a name for a config's model")
  .option('--set <name=value>', "a variable of the job's files; repeat it for more", addVariable)
  .option('--arg <value>', "the script's next argument", append)
  .option('--model <preset>', "the job's model")
  .option('--accelerator <name>', "the job's kind of GPU")
  .option('--gpus <count>', "the job's GPUs")
  .option('--seq <tokens>', "the job's sequence length")
  .addOption(
    new Option(
      '--as <kind>',
      'what a file of lengths holds: documents, or one length for each step',
    ).choices(['documents', 'trace']),
  )
  .option('--column <heading>', "the heading or key of the documents' lengths")
  .option('--phase <index>', 'the phase that takes the documents, from 0; else all', phaseIndex)
  .option('--scenario', 'print only the resulting scenario')
  .addOption(jsonOption())
  .action(async (paths: string[], options: Options) => {
    const { into, set, arg, model, accelerator, gpus, seq, json = false } = options;
    const report = await importFiles(engine, await readFiles(paths, options), {
      ...{ variables: set, arguments: arg, model, accelerator, gpus, seq },
      ...{ lengths_as: options.as, column: options.column, phase: options.phase },
      ...(into !== undefined && { scenario: await readScenario(into), keep_model: true }),
    }).catch((error) => withWaysOut(error, options));
    if (!options.scenario) {
      return printReport(report, { json }, () => forPeople(report, options));
    }
    for (const warning of [...report.warnings, otherReading(report, options)]) {
      if (warning) warn(warning);
    }
    printReport(report.scenario, { json: true }, () => []);
  });
