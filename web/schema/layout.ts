import type { Catalog } from '../engine/types/catalog.ts';
import type { Axis } from '../engine/types/layout.ts';
import { choice, either, flag, list, object, type Schema, whole } from './kit.ts';
import { MOST_LAYERS } from './model.ts';

const MOST_VALUES = 64;

export function axes({ limits }: Catalog): Record<Axis | 'stage_layers', Schema> {
  const ranks = (description: string): Schema => whole(1, limits.gpus, description);
  return {
    dp: ranks('Data parallelism.'),
    tp: ranks('Tensor parallelism.'),
    pp: whole(1, MOST_LAYERS, 'Pipeline stages.'),
    cp: ranks('Context parallelism.'),
    ep: ranks('Expert parallelism.'),
    etp: ranks('Tensor parallelism inside an expert.'),
    vpp: whole(1, MOST_LAYERS, 'Interleaved chunks on a pipeline stage.'),
    zero: whole(0, 3, 'The ZeRO stage.'),
    shard_group: ranks('The ranks that ZeRO shards over.'),
    micro_batch: whole(1, limits.batch_tokens, 'Sequences in a micro-batch.'),
    global_batch: whole(1, limits.batch_tokens, 'Sequences in a step.'),
    recompute: choice(['none', 'selective', 'full'], 'The activations that are computed twice.'),
    sequence_parallel: flag('Tensor-parallel ranks also split the norms’ activations.'),
    cp_comm: choice(['ring', 'a2a'], 'How context-parallel ranks exchange.'),
    stage_layers: list(whole(0, MOST_LAYERS, 'Layers.'), 1, MOST_LAYERS, 'Layers on each stage.'),
    idle_gpus: whole(0, limits.gpus, 'GPUs that are left out.'),
  };
}

/** The same form limits a search, and names a layout. */
export function layouts(catalog: Catalog): Schema {
  const oneOrMore = Object.entries(axes(catalog)).map(([axis, value]) => [
    axis,
    either(String(value.description), value, list(value, 1, MOST_VALUES, 'Any of these.')),
  ]);
  return either(
    'Layouts, by the values that their axes may take.',
    object('An axis that is left out may take any.', Object.fromEntries(oneOrMore)),
    { description: 'The same as text: "dp=8,tp=4".', type: 'string', maxLength: 8192 },
  );
}
