import type { Catalog } from '../engine/types/catalog.ts';
import { choice, either, flag, list, name, object, type Schema, whole } from './kit.ts';

export const MOST_LAYERS = 1024;
const MOST_HIDDEN = 2 ** 17;
const MOST_FFN = 2 ** 20;
const MOST_HEADS = 1024;
const MOST_HEAD_DIM = 4096;
export const MOST_EXPERTS = 4096;
const MOST_POSITIONS = 2 ** 30;

const outer = {
  name: name('What the page calls the model.'),
  hidden: whole(1, MOST_HIDDEN, 'The width of the residual stream.'),
  vocab: whole(1, 2 ** 22, 'The size of the vocabulary.'),
  tied_embeddings: flag('The output layer shares the input embedding.'),
  norm_bias: flag('Norms have a bias, as LayerNorm does.'),
  learned_positions: whole(0, MOST_POSITIONS, 'The rows of a learned position embedding.'),
  max_position_embeddings: whole(0, MOST_POSITIONS, 'The longest sequence that it was made for.'),
};

const attention = {
  heads: whole(1, MOST_HEADS, 'Query heads.'),
  kv_heads: whole(1, MOST_HEADS, 'Key and value heads, which divide heads. By default as many.'),
  head_dim: whole(1, MOST_HEAD_DIM, 'The width of a head; hidden / heads by default.'),
  value_head_dim: whole(0, MOST_HEAD_DIM, 'The width of a value head, where it differs.'),
  q_lora_rank: whole(0, MOST_HIDDEN, 'Latent attention: the rank of the queries.'),
  kv_lora_rank: whole(0, MOST_HIDDEN, 'Marks latent attention: the rank of keys and values.'),
  rope_head_dim: whole(0, MOST_HEAD_DIM, 'Latent attention: the part of a head that rotates.'),
  window: whole(0, MOST_POSITIONS, 'A token sees this many before it.'),
  chunk: whole(0, MOST_POSITIONS, 'A token sees only its own chunk of this length.'),
  qkv_bias: flag('The query, key and value projections have a bias.'),
  output_bias: flag('The output projection has a bias.'),
  sinks: flag('Each head has a learned attention sink.'),
  qk_norm: choice(['none', 'per_head', 'full'], 'How queries and keys are normalised.'),
};

const experts = {
  experts: whole(0, MOST_EXPERTS, 'Routed experts in a layer.'),
  top_k: whole(0, MOST_EXPERTS, 'The experts that each token goes to.'),
  shared_expert_ffn: whole(0, MOST_FFN, 'The width of the expert that every token goes to.'),
  shared_expert_gate: flag('The shared expert has a gate of its own.'),
  router_bias: flag('The router has a bias.'),
};

const ffn = whole(1, MOST_FFN, 'The width of the MLP, or of one routed expert.');
const gated = flag('The MLP has three matrices, not two. True by default.');
const bias = flag('The MLP has biases.');

const group = object(
  'Layers of one kind.',
  {
    count: whole(1, MOST_LAYERS, 'How many layers are of this kind.'),
    attention: object('Their attention.', attention, ['heads']),
    mlp: object('Their MLP or experts.', { ffn, gated, bias, ...experts }, ['ffn']),
    norms: whole(0, 8, 'Norms in a layer.'),
    leading: flag('These layers come first, and do not alternate with the rest.'),
  },
  ['count', 'attention', 'mlp'],
);

const grouped = object(
  'A shape as groups of layers.',
  { ...outer, groups: list(group, 1, 16, 'They alternate evenly, after any leading ones.') },
  ['hidden', 'vocab', 'groups'],
);

const shorthand = object(
  'A shape whose layers are alike, but for dense ones that lead an expert model.',
  {
    ...outer,
    layers: whole(1, MOST_LAYERS, 'Layers in all.'),
    ...attention,
    ffn,
    gated_mlp: gated,
    mlp_bias: bias,
    ...experts,
    expert_ffn: whole(0, MOST_FFN, 'The width of one routed expert; ffn by default.'),
    dense_layers: whole(0, MOST_LAYERS, 'Layers without experts at the start of an expert model.'),
  },
  ['hidden', 'vocab', 'layers', 'heads'],
);

export function model({ models }: Catalog): Schema {
  const presets = models.map((preset) => preset.name);
  return either(
    'The model: a preset or a shape.',
    choice(presets, 'A preset.'),
    grouped,
    shorthand,
  );
}
