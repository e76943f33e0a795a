import type { Catalog } from '../engine/types/catalog.ts';
import type { Scenario } from '../engine/types/scenario.ts';
import { calibration } from './calibration.ts';
import { controller, LONGEST_SECONDS, price, switchCost, workload } from './control.ts';
import { cluster, teaching, training } from './job.ts';
import {
  choice,
  list,
  name,
  number,
  object,
  type Schema,
  shared,
  text,
  typedNumber,
  whole,
} from './kit.ts';
import { layouts } from './layout.ts';
import { model } from './model.ts';

function phases({ limits }: Catalog): Schema {
  const fields = {
    seq: whole(1, limits.seq, 'Tokens in a sequence.'),
    document_length: whole(1, limits.seq, 'Packed documents of this length are masked apart.'),
    tokens: number(1, 1e18, 'The tokens to train.'),
    seconds: number(1e-3, LONGEST_SECONDS, 'The time to train for.'),
    gpus: whole(1, limits.gpus, 'In place of cluster.gpus.'),
    batch_tokens: whole(1, limits.batch_tokens, 'In place of training.batch_tokens.'),
  };
  const allIn = (unit: string, other: string): Schema => ({
    items: { type: 'object', properties: { [unit]: true, [other]: false }, required: [unit] },
  });
  const phase = object('A stretch of the run at one length.', fields, ['seq']);
  return {
    ...list(phase, 1, limits.phases, 'The run, in order: all in tokens, or all in seconds.'),
    oneOf: [allIn('tokens', 'seconds'), allIn('seconds', 'tokens')],
  };
}

/** The engine's readers are the authority: tests/web/schema.test.ts holds the two together. */
export function scenarioSchema(catalog: Catalog): Schema {
  const fields: Record<keyof Scenario, Schema> = {
    $schema: text('Where an editor finds this schema.'),
    version: choice([1], 'The version of the format. No other field is required.'),
    engine_version: text('The engine that the scenario was saved from.'),
    name: name('What the page calls the scenario.'),
    cost_model: choice(['transformer', 'teaching'], 'The fitted model, or the four-term one.'),
    model: shared('model'),
    cluster: shared('cluster'),
    training: shared('training'),
    teaching,
    phases: phases(catalog),
    search: shared('layouts'),
    baseline: shared('layouts'),
    switch: switchCost,
    controller,
    workload: workload(catalog),
    price,
    calibration: calibration(catalog),
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Shardshift scenario, version 1',
    ...object('A training job. The engine also checks the rules between fields.', fields, [
      'version',
    ]),
    definitions: {
      model: model(catalog),
      cluster: cluster(catalog),
      training: training(catalog),
      layouts: layouts(catalog),
      typed_number: typedNumber,
    },
  };
}
