import { Command } from 'commander';
import { badInput } from '../../engine/errors.ts';
import { fetchHubConfig, hubName } from '../../engine/hub.ts';
import { engine } from '../../engine/node-engine.ts';
import type { ImportReport } from '../../engine/types/import.ts';
import { readScenario, readText } from '../input.ts';
import { jsonOption } from '../options.ts';
import { type JsonOption, paragraph, printReport, tableText, warn } from '../output.ts';
import { resultCells, resultColumns } from '../result-text.ts';

interface Options extends JsonOption {
  hub?: boolean;
  into?: string;
  name?: string;
  scenario?: boolean;
}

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

function forPeople(report: ImportReport): (string | false)[] {
  return [
    paragraph(report.summary),
    ...comparisonText(report),
    report.warnings.map((warning) => paragraph(`Warning: ${warning}`)).join('\n'),
    listed('Unresolved variables', report.unresolved),
    listed('Ignored flags', report.ignored),
    'Add --scenario to print a scenario for the other commands.',
  ];
}

async function fromHub(typed: string): Promise<{ file: string; name: string }> {
  const name = hubName(typed);
  if (!name) throw badInput('--hub', 'needs a model name, written as owner/model');
  return { file: await fetchHubConfig(name, process.env.HF_ENDPOINT || undefined), name };
}

export const importFile: Command = new Command('import')
  .description('read a config.json, a Megatron script, or a table of phases, lengths or runs')
  .argument('<file>', 'a file, or - for standard input')
  .option('--hub', 'take <file> as a name on the Hugging Face Hub, and fetch its config')
  .option('--into <scenario>', 'the scenario to bring it into')
  .option('--name <name>', "a name for a config's model")
  .option('--scenario', 'print only the resulting scenario')
  .addOption(jsonOption())
  .action(async (path: string, { hub, into, name, scenario, json }: Options) => {
    const report = await engine.call('import', {
      ...(hub ? await fromHub(path) : { file: await readText(path, 'file') }),
      ...(name !== undefined && { name }),
      ...(into !== undefined && { scenario: await readScenario(into) }),
    });
    if (!scenario) return printReport(report, { json: json ?? false }, forPeople);
    for (const warning of report.warnings) warn(warning);
    printReport(report.scenario, { json: true }, () => []);
  });
