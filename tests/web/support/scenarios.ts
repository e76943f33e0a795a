import * as fc from 'fast-check';
import type { Scenario } from '../../../web/engine/types/scenario.ts';

export const teaching: Scenario = { version: 1, cost_model: 'teaching' };

const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
const lengths = fc.constantFrom(1024, 4096, 8192, 10_000, 32_768, 131_072, 524_288);
const gpus = fc.constantFrom(8, 16, 24, 64, 96, 128);

const phases = fc.oneof(
  fc.array(fc.record({ seq: lengths, tokens: between(1e9, 1e12) }), { minLength: 1, maxLength: 3 }),
  fc.array(fc.record({ seq: lengths, seconds: between(1e3, 1e6) }), { minLength: 1, maxLength: 3 }),
);

const switchCost = fc.record({ method: fc.constant('fixed'), seconds: between(0, 600) });

const teachingScenarios = fc.record({
  version: fc.constant(1),
  cost_model: fc.constant('teaching'),
  cluster: fc.record({ gpus, gpus_per_node: fc.constantFrom(4, 8) }),
  phases,
  switch: switchCost,
});

const transformerScenarios = fc.record(
  {
    version: fc.constant(1),
    name: fc.string({ unit: 'grapheme', maxLength: 8 }),
    model: fc.constantFrom('llama-3.1-8b', 'llama-3.1-70b', 'qwen3-30b-a3b', 'gemma2'),
    cluster: fc.record({
      accelerator: fc.constantFrom('h100-sxm', 'a100-sxm-80g'),
      gpus,
      inter_node_gbit_per_gpu: between(25, 800),
    }),
    training: fc.record({
      framework: fc.constantFrom('megatron', 'torchtitan', 'deepspeed'),
      batch_tokens: fc.constantFrom(2 ** 21, 2 ** 22, 6e6),
    }),
    phases,
    switch: switchCost,
  },
  { requiredKeys: ['version', 'model', 'cluster', 'training', 'phases'] },
);

/** Valid scenarios of both cost models, small enough to plan quickly. */
export async function randomScenarios(count: number, seed: number): Promise<Scenario[]> {
  const scenarios = fc.oneof(teachingScenarios, { arbitrary: transformerScenarios, weight: 3 });
  return JSON.parse(JSON.stringify(await fc.sample(scenarios, { numRuns: count, seed })));
}
