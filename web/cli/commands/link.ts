import { type Command, Option } from 'commander';
import { sharedViews, viewOf } from '../../charts/registry.ts';
import { withOpenTab } from '../../charts/scenes/seen.ts';
import { linkTo } from '../../engine/link.ts';
import { openScenario, openView } from '../../engine/scenario-source.ts';
import { engine } from '../engine.ts';
import { readScenarioSource } from '../input.ts';
import { jsonOption, scenarioCommand, type ViewOptions, withViewOptions } from '../options.ts';
import { print } from '../output.ts';
import { defaultPort } from './serve.ts';

interface Options extends ViewOptions {
  base: string;
  view?: string;
}

export const link: Command = withViewOptions(
  scenarioCommand('link', 'print the link that opens a scenario'),
)
  .addOption(
    new Option('--view <name>', 'the view that it lands on').choices(Object.keys(sharedViews)),
  )
  .option('--base <url>', 'where the site is hosted', `http://127.0.0.1:${defaultPort}/`)
  .addOption(jsonOption().hideHelp())
  .action(async (argument: string, { base, view: name, phase, layout }: Options) => {
    const source = await readScenarioSource(argument);
    const report = await engine.call('scenario', { scenario: openScenario(source) });
    const chosen = viewOf({ view: openView(source), phase, layouts: layout });
    const state = name ? { ...chosen, ...withOpenTab(chosen, name) } : chosen;
    const view = Object.keys(state).length > 0 ? state : undefined;
    print(linkTo(base, { scenario: report.given, view, engine_version: report.engine_version }));
  });
