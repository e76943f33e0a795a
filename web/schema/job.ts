import type { Catalog } from '../engine/types/catalog.ts';
import { choice, either, flag, name, number, object, type Schema, whole } from './kit.ts';

const MOST_FIGURE = 1e7;
const MOST_BYTES = 1e18;
const MOST_SECONDS = 1e6;

const figure = (description: string): Schema => number(1e-3, MOST_FIGURE, description);

export function cluster({ accelerators, limits }: Catalog): Schema {
  const presets = accelerators.map((preset) => preset.name);
  const own = object('An accelerator of your own.', {
    name: name('What the page calls it.'),
    like: choice(presets, 'The preset that gives its efficiencies, and any figure left out.'),
    bf16_tflops: figure('Peak dense BF16.'),
    fp8_tflops: number(0, MOST_FIGURE, 'Peak dense FP8; 0 where it has none.'),
    best_matmul_tflops: number(0, MOST_FIGURE, 'The best matmul measured; 0 where unknown.'),
    memory_gib: figure('The memory of one GPU.'),
    memory_tb_per_s: figure('Its memory bandwidth.'),
    in_node_gb_per_s: figure('From one GPU to the rest of its node, one way.'),
    peer_gb_per_s: figure('From one GPU to one other in its node, one way.'),
  });
  return object('The GPUs and their network.', {
    accelerator: either('A preset, or your own figures.', choice(presets, 'A preset.'), own),
    gpus: whole(1, limits.gpus, 'GPUs in the job.'),
    gpus_per_node: whole(1, 1024, 'GPUs that share the fast links of one machine.'),
    inter_node_gbit_per_gpu: figure('The network between nodes, in Gbit/s for each GPU.'),
  });
}

export function training({ frameworks, limits }: Catalog): Schema {
  return object('The software and the batch.', {
    framework: choice(
      frameworks.map((framework) => framework.name),
      'Only layouts that it accepts are planned.',
    ),
    precision: choice(['bf16', 'fp16', 'fp8'], 'The precision of the matmuls.'),
    batch_tokens: whole(1, limits.batch_tokens, 'Tokens in one optimizer step.'),
    batch_tolerance: number(0, 0.5, 'The fraction by which a layout’s batch may differ.'),
    grad_reduce: choice(
      ['default', 'bf16', 'fp32'],
      'The precision that gradients are reduced in.',
    ),
    kernels: choice(['current', 'legacy'], 'Legacy kernels are those of 2023 and before.'),
    overlap: flag('Communication overlaps compute.'),
    flash_attention: flag('Attention does not store its scores.'),
    fused_loss: flag('The cross-entropy is fused.'),
    routing_imbalance: number(1, 16, 'The load of the busiest expert rank over the mean.'),
  });
}

export const teaching = object('The constants of the teaching model.', {
  capacity_bytes: number(1, MOST_BYTES, 'The memory of one device.'),
  state_bytes: number(0, MOST_BYTES, 'Weights, gradients and optimizer state of one copy.'),
  activation_bytes_per_token: number(0, MOST_BYTES, 'Activations for each token of a sequence.'),
  work_seconds: number(1e-6, MOST_SECONDS, 'The compute of a step, on one device.'),
  micro_batches: whole(1, 1e6, 'Micro-batches in the pipeline.'),
  tensor_bytes_per_token: number(0, MOST_BYTES, 'What the tensor all-reduce sends for a token.'),
  in_node_bytes_per_s: number(1, MOST_BYTES, 'The bandwidth inside a node.'),
  inter_node_bytes_per_s: number(1, MOST_BYTES, 'The bandwidth between nodes.'),
  gradient_seconds: number(0, MOST_SECONDS, 'The gradient all-reduce, at its longest.'),
});
