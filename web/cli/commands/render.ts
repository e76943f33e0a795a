import { type Command, Option } from 'commander';
import { chartNames, renderChart } from '../../charts/registry.ts';
import type { ThemeName } from '../../charts/theme.ts';
import { engine } from '../../engine/node-engine.ts';
import { readScenario } from '../input.ts';
import { jsonOption, phaseOption, scenarioCommand, wholeNumber } from '../options.ts';
import { print } from '../output.ts';

interface Options {
  view: string;
  phase?: number;
  layout?: string[];
  width: number;
  theme: ThemeName;
}

const append = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const render: Command = scenarioCommand('render', 'draw a chart as SVG')
  .addOption(new Option('--view <name>', 'the chart').choices(chartNames).default(chartNames[0]))
  .addOption(phaseOption().argParser(wholeNumber(0, 1_000_000)))
  .option('--layout <axes>', "in place of the plan's; give it twice to compare two", append)
  .option('--width <pixels>', 'the width of the plot', wholeNumber(280, 4000), 720)
  .addOption(
    new Option('--theme <name>', 'the colours').choices(['light', 'dark']).default('light'),
  )
  .addOption(jsonOption().hideHelp())
  .action(async (source: string, { view, phase, layout, width, theme }: Options) => {
    const scenario = await readScenario(source);
    // Loaded here, so that no other command waits for it.
    const { document } = (await import('linkedom')).parseHTML('<html></html>');
    const subject = { call: engine.call, scenario, phase, layouts: layout };
    print(await renderChart(view, subject, { width, theme, document }));
  });
