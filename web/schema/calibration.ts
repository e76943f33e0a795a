import type { Catalog } from '../engine/types/catalog.ts';
import { list, name, number, object, type Schema, shared, whole } from './kit.ts';
import { axes } from './layout.ts';
import { MOST_EXPERTS, MOST_LAYERS } from './model.ts';

const MOST_RUNS = 2000;

function run(catalog: Catalog): Schema {
  const { stage_layers, idle_gpus, ...layout } = axes(catalog);
  return object(
    'One measured step, with the columns of a runs table.',
    {
      id: name('What the page calls the run.'),
      seq: whole(1, catalog.limits.seq, 'Tokens in a sequence.'),
      document_length: whole(0, catalog.limits.seq, 'The length of masked documents; 0 for none.'),
      ...layout,
      ep: whole(1, MOST_EXPERTS, 'Expert parallelism.'),
      first_chunk_layers: whole(0, MOST_LAYERS, 'Layers in the pipeline’s first chunk.'),
      last_chunk_layers: whole(0, MOST_LAYERS, 'Layers in its last chunk.'),
      step_time_s: number(1e-6, 1e7, 'The time of one optimizer step.'),
    },
    ['seq', 'global_batch', 'step_time_s'],
  );
}

export function calibration(catalog: Catalog): Schema {
  const job = object(
    'Runs that share a model, a cluster and a software stack.',
    {
      model: shared('model'),
      cluster: shared('cluster'),
      training: shared('training'),
      runs: list(run(catalog), 0, MOST_RUNS, 'Its measured steps.'),
    },
    ['model'],
  );
  return object('Your measured runs, which are refitted on each load.', {
    jobs: list(job, 0, MOST_RUNS, 'The runs, by job.'),
  });
}
