import { dirname, resolve } from 'node:path';
import type { PredictRequest } from '../engine/types/calibrate.ts';
import { engine } from './engine.ts';
import { readScenario, readText } from './input.ts';

/** A RUNS argument, with each config.json that it names. Their paths start from its folder. */
export async function readRuns(path: string, scenario?: string): Promise<PredictRequest> {
  const table = await readText(path, 'runs');
  const { paths } = await engine.call('table_configs', { table });
  const configs: Record<string, string> = {};
  for (const config of paths) {
    configs[config] = await readText(resolve(dirname(path), config), 'runs, column config');
  }
  return { table, configs, scenario: scenario && (await readScenario(scenario)) };
}
