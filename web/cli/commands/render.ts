import { type Command, Option } from 'commander';
import { chartNames, renderChart } from '../../charts/registry.ts';
import type { ThemeName } from '../../charts/theme.ts';
import { openScenario, openView } from '../../engine/scenario-source.ts';
import { engine } from '../engine.ts';
import { readScenarioSource } from '../input.ts';
import { readTextOrLog } from '../log-input.ts';
import {
  jsonOption,
  scenarioCommand,
  type ViewOptions,
  wholeNumber,
  withViewOptions,
} from '../options.ts';
import { print } from '../output.ts';

interface Options extends ViewOptions {
  view: string;
  log?: string;
  width: number;
  theme: ThemeName;
}

export const render: Command = withViewOptions(scenarioCommand('render', 'draw a chart as SVG'))
  .option('--view <name>', `the chart: ${chartNames.join(', ')}`, 'throughput')
  .option('--log <file>', "a job's log, for the chart watch")
  .option('--width <pixels>', 'the width of the plot', wholeNumber(280, 4000), 720)
  .addOption(
    new Option('--theme <name>', 'the colours').choices(['light', 'dark']).default('light'),
  )
  .addOption(jsonOption().hideHelp())
  .action(async (argument: string, { view, log, phase, layout, width, theme }: Options) => {
    const source = await readScenarioSource(argument);
    // Loaded here, so that no other command waits for it.
    const { document } = (await import('linkedom')).parseHTML('<html></html>');
    const subject = {
      call: engine.call,
      scenario: openScenario(source),
      view: { ...openView(source), ...(log && { log: await readTextOrLog(log, 'log') }) },
      phase,
      layouts: layout,
    };
    print(await renderChart(view, subject, { width, theme, document }));
  });
