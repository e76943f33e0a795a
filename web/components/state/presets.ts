import type { Scenario, ScenarioReport } from '../../engine/types/scenario.ts';
import { valueAt, withValue } from './paths.ts';

const ACCELERATOR = 'cluster.accelerator';
const IN_DOCUMENTS = /^(phases\[(\d+)\]\.documents)\./;

/** The tree in which a path finds its default. One that reaches into a preset finds its figures. */
export function defaultsFor(path: string, resolved: ScenarioReport): object {
  if (path.startsWith('model.')) return { model: resolved.model.shape };
  if (path.startsWith(`${ACCELERATOR}.`)) return { cluster: { accelerator: resolved.accelerator } };
  const ownSigma = resolved.own_sigmas[Number(IN_DOCUMENTS.exec(path)?.[2])];
  if (typeof ownSigma === 'number' && path.endsWith('.sigma')) {
    return withValue(
      resolved.scenario,
      path,
      valueAt(resolved.scenario, path) ?? Number(ownSigma.toFixed(2)),
    );
  }
  return resolved.scenario;
}

/** A preset is only a name, so an edit inside one first turns it into the reader's own. */
export function withPresetOpened(
  scenario: Scenario,
  path: string,
  resolved: ScenarioReport,
): Scenario {
  if (path.startsWith('model.') && !valueAt(scenario, 'model.groups')) {
    const { name, shape } = resolved.model;
    const isPreset = typeof scenario.model !== 'object';
    return { ...scenario, model: isPreset ? { ...shape, name: `${name}, edited` } : shape };
  }
  const accelerator = scenario.cluster?.accelerator ?? resolved.accelerator.name;
  if (path.startsWith(`${ACCELERATOR}.`) && typeof accelerator === 'string') {
    return withValue(scenario, ACCELERATOR, { like: accelerator });
  }
  const [, documents] = IN_DOCUMENTS.exec(path) ?? [];
  const preset = documents && valueAt(scenario, documents);
  return preset && typeof preset === 'string'
    ? withValue(scenario, documents, { preset })
    : scenario;
}
