import { dirname, resolve } from 'node:path';
import type { CalibrateRequest, PredictRequest } from '../engine/types/calibrate.ts';
import { engine } from './engine.ts';
import { readScenario, readText } from './input.ts';
import { readTextOrLog } from './log-input.ts';

/** A RUNS argument, with each config.json that it names. Their paths start from its folder. */
export async function readRuns(path: string, scenario?: string): Promise<PredictRequest> {
  return withConfigs(await readText(path, 'runs'), path, scenario);
}

/** The same, where it may be a log. */
export async function readRunsOrLog(path: string, scenario?: string): Promise<CalibrateRequest> {
  const read = await readTextOrLog(path, 'runs');
  if (typeof read === 'string') return withConfigs(read, path, scenario);
  return { log: read, ...(scenario && { scenario: await readScenario(scenario) }) };
}

async function withConfigs(
  table: string,
  path: string,
  scenario?: string,
): Promise<PredictRequest> {
  const { paths } = await engine.call('table_configs', { table });
  const configs: Record<string, string> = {};
  for (const config of paths) {
    configs[config] = await readText(resolve(dirname(path), config), 'runs, column config');
  }
  return { table, configs, scenario: scenario && (await readScenario(scenario)) };
}
