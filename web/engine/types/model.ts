export interface Attention {
  heads: number;
  /** As many as `heads` by default. */
  kv_heads?: number;
  /** `hidden / heads` by default. Under latent attention, the part without rotation. */
  head_dim?: number;
  value_head_dim?: number;
  q_lora_rank?: number;
  /** Marks latent attention. */
  kv_lora_rank?: number;
  rope_head_dim?: number;
  /** A token sees this many before it. */
  window?: number;
  /** A token sees only its own chunk of this length. */
  chunk?: number;
  qkv_bias?: boolean;
  output_bias?: boolean;
  sinks?: boolean;
  qk_norm?: 'none' | 'per_head' | 'full';
}

export interface Experts {
  experts?: number;
  top_k?: number;
  shared_expert_ffn?: number;
  shared_expert_gate?: boolean;
  router_bias?: boolean;
}

export interface Mlp extends Experts {
  /** The width of one routed expert, where there are experts. */
  ffn: number;
  /** Three matrices, not two. True by default. */
  gated?: boolean;
  bias?: boolean;
}

/** Layers of one kind. Groups alternate evenly through the model, after any `leading` ones. */
export interface LayerGroup {
  count: number;
  attention: Attention;
  mlp: Mlp;
  norms?: number;
  leading?: boolean;
}

interface OuterShape {
  name?: string;
  hidden: number;
  vocab: number;
  tied_embeddings?: boolean;
  norm_bias?: boolean;
  learned_positions?: number;
  max_position_embeddings?: number;
}

/** The form that the engine writes. */
export interface GroupedShape extends OuterShape {
  groups: LayerGroup[];
}

/** Layers that are all alike, but for `dense_layers` that lead an expert model. */
export interface ShorthandShape extends OuterShape, Attention, Experts {
  layers: number;
  ffn?: number;
  gated_mlp?: boolean;
  mlp_bias?: boolean;
  expert_ffn?: number;
  dense_layers?: number;
}

export type ModelShape = GroupedShape | ShorthandShape;
