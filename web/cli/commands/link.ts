import type { Command } from 'commander';
import { decodeLink, linkTo, looksLikeLink } from '../../engine/link.ts';
import { engine } from '../../engine/node-engine.ts';
import { openScenario } from '../../engine/scenario-source.ts';
import { readScenarioSource } from '../input.ts';
import { jsonOption, scenarioCommand } from '../options.ts';
import { print } from '../output.ts';
import { defaultPort } from './serve.ts';

export const link: Command = scenarioCommand('link', 'print the link that opens a scenario')
  .option('--base <url>', 'where the site is hosted', `http://127.0.0.1:${defaultPort}/`)
  .addOption(jsonOption().hideHelp())
  .action(async (argument: string, { base }: { base: string }) => {
    const source = await readScenarioSource(argument);
    const report = await engine.call('scenario', { scenario: openScenario(source) });
    const view = looksLikeLink(source) ? decodeLink(source).view : undefined;
    print(linkTo(base, { scenario: report.given, view, engine_version: report.engine_version }));
  });
