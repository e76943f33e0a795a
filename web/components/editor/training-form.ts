import { html, nothing, type TemplateResult } from 'lit';
import { formatInteger } from '../../charts/format.ts';
import { control } from '../fields/controls.ts';
import type { Report } from '../state/store.ts';
import { choicesAt, type Inputs } from './inputs.ts';

const OPTIMIZERS = {
  adamw: 'AdamW',
  'adamw-bf16-moments': 'AdamW, BF16 moments',
  'adamw-bf16': 'AdamW, all in BF16',
  'adamw-8bit': 'AdamW, 8-bit',
  muon: 'Muon',
};
const LORA_TARGETS = [
  { value: 'all', label: 'All linear layers' },
  { value: 'attention', label: 'Attention' },
  { value: 'all embeddings', label: 'All, and embeddings' },
  { value: 'attention embeddings', label: 'Attention and embeddings' },
];
const FP8_RECIPES = {
  delayed: 'Delayed scaling',
  tensorwise: 'For each tensor',
  blockwise: 'For each block',
  mxfp8: 'MXFP8',
};
const CUDA_GRAPHS = { none: 'None', layer: 'For each layer', full: 'The whole iteration' };

function adapterFields(inputs: Inputs, { resolved }: Report): TemplateResult {
  const targets = LORA_TARGETS.find(
    ({ value }) => value === resolved.scenario.training.lora_targets,
  );
  return html`${inputs.number('training.lora_rank', 'LoRA rank', { hint: 'The width of the adapters' })}
    ${inputs.choice('training.lora_targets', 'Adapters on', LORA_TARGETS, targets?.label)}`;
}

function offloadFields(inputs: Inputs, { resolved }: Report): TemplateResult {
  const { store } = inputs;
  const written = store.get('training.offload');
  const offloaded: string[] = Array.isArray(written) ? written : resolved.scenario.training.offload;
  const box = (part: string): TemplateResult =>
    inputs.checkbox(`Offload the ${part} to the host`, offloaded.includes(part), (on) => {
      const others = offloaded.filter((other) => other !== part);
      store.set('training.offload', on ? [...others, part] : others);
    });
  const preset = store.catalog.accelerators.find(({ like }) => like === resolved.accelerator.like);
  const hint = `0 is the usual ${formatInteger(preset?.host_memory_gib)} GiB`;
  return html`${box('activations')} ${box('optimizer')} ${box('weights')}
    ${offloaded.length > 0 ? inputs.number('cluster.host_memory_gib', 'Host memory of a server', { hint }) : nothing}
    ${offloaded.includes('activations') ? inputs.number('training.offload_share', 'Activations offloaded', { placeholder: 'automatic' }) : nothing}`;
}

function expertFields(inputs: Inputs): TemplateResult {
  return html`${inputs.number('training.routing_imbalance', 'MoE routing imbalance')}
    ${inputs.number('training.capacity_factor', 'Expert capacity factor', { hint: '0 drops no token' })}
    ${inputs.flag('training.balanced_routing', 'Routing is forced to balance')}`;
}

/** A field shows only where it applies, and what few people change is folded away. */
export function trainingForm(inputs: Inputs, report: Report): TemplateResult {
  const { store } = inputs;
  const { model } = report.resolved;
  const precision = store.get('training.precision');
  return html`
    ${control(store, { name: 'framework' })} ${control(store, { name: 'precision' })}
    ${precision === 'fp8' ? inputs.choice('training.fp8_recipe', 'FP8 recipe', FP8_RECIPES) : nothing}
    ${precision === 'fp8' || precision === 'fp4' ? inputs.flag('training.fp8_attention', 'Attention in FP8') : nothing}
    ${control(store, { name: 'method' })}
    ${inputs.choice('training.optimizer', 'Optimizer', choicesAt('training.optimizer', OPTIMIZERS))}
    ${store.get('training.method') === 'full' ? nothing : adapterFields(inputs, report)}
    ${inputs.number('training.batch_tokens', 'Batch')}
    ${inputs.number('training.batch_tolerance', 'May differ by')}
    ${inputs.flag('training.fused_loss', 'Fused loss, keeping no logits')}
    ${offloadFields(inputs, report)}
    ${model.active_params < model.total_params ? expertFields(inputs) : nothing}
    <details class="full inner">
      <summary>More about the software</summary>
      <div class="form">
        ${inputs.choice('training.grad_reduce', 'Gradients reduced in', { default: 'The framework’s own', bf16: 'BF16', fp32: 'FP32' })}
        ${inputs.choice('training.kernels', 'Kernels', { current: 'Today’s', legacy: 'Older ones' })}
        ${inputs.choice('training.cuda_graphs', 'CUDA graphs', CUDA_GRAPHS)}
        ${inputs.number('training.mtp_layers', 'MTP layers', { hint: 'For multi-token prediction' })}
        ${inputs.flag('training.overlap', 'Overlap communication with compute')}
        ${inputs.flag('training.flash_attention', 'FlashAttention')}
        ${inputs.flag('training.own_stack', 'My own stack, only nearest to this framework')}
      </div>
    </details>`;
}
