import type { Catalog } from '../../engine/types/catalog.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import * as tell from './sentences.ts';

export interface Step {
  title: string;
  scenario(catalog: Catalog): Scenario;
  /** What is true whatever the reader does. */
  idea: string;
  /** What the engine finds for the scenario as it stands. */
  finding(facts: tell.Facts): string;
  invitation: string;
  figure: 'cluster' | 'morph' | 'throughput' | 'timeline';
  /** A view to show under the figure. */
  second?: 'morph';
  controls: string;
}

const TEACHING: Scenario = { version: 1, cost_model: 'teaching' };

export const STEPS: Step[] = [
  {
    title: 'Memory forces sharding',
    scenario: () => ({ ...TEACHING, phases: [{ seq: 2048, seconds: 600 }] }),
    idea: 'The simplest layout gives every GPU a whole copy of the model and different text to read: that is data parallelism, or dp. But a copy must also hold its activations, which grow with the length of the text. When they no longer fit, GPUs team up and each holds one piece of a copy, a shard: that is tensor parallelism, or tp.',
    finding: tell.memory,
    invitation: 'Drag the length, and watch the teams grow.',
    figure: 'cluster',
    controls: 'seq:512..8k memory',
  },
  {
    title: 'Tensor parallelism stops at the node’s edge',
    scenario: () => TEACHING,
    idea: 'GPUs that share a copy by tp talk at every layer. Inside one machine, a node, the links are fast enough for that, and between nodes they are not. So past that edge it is cheaper to deal the layers out to stages, which is pipeline parallelism, or pp.',
    finding: tell.nodeEdge,
    invitation: 'Make the node smaller or the network faster. No rule here says where tp stops.',
    figure: 'morph',
    controls: 'gpus_per_node:2..16 network',
  },
  {
    title: 'A fixed layout loses in two ways',
    scenario: () => TEACHING,
    idea: 'A run starts on short sequences and ends on long ones. Static-small holds the layout that is best at the start. Static-robust holds one that is safe to the end.',
    finding: tell.staticLosses,
    invitation: 'Give the GPUs more memory, and both losses shrink.',
    figure: 'throughput',
    controls: 'memory gpus',
  },
  {
    title: 'The same on a real model',
    scenario: (catalog) => catalog.examples[1].scenario,
    idea: 'A real step holds a fixed number of tokens, so a cautious layout wastes far less, and speed falls with length, as attention grows dearer. Real jobs also have more ways to save memory, such as ZeRO and recompute, and they cut long sequences into pieces, which is context parallelism, or cp.',
    finding: ({ plan }) => plan.verdict.text,
    invitation: 'Try another model, or more GPUs.',
    figure: 'throughput',
    second: 'morph',
    controls: 'model gpus',
  },
  {
    title: 'Switches cost, and noise makes greedy thrash',
    scenario: () => ({
      ...TEACHING,
      phases: [1024, 16_384].map((seq) => ({ seq, seconds: 900 })),
      switch: { seconds: 8 },
    }),
    idea: 'A switch stalls the job. A controller, the program that picks the layout as the job runs, sees only noisy measurements. Greedy takes whatever looks fastest now. Hysteresis waits until a gain has lasted. Payback switches once the time lost would have paid for it.',
    finding: tell.thrashing,
    invitation: 'Take the noise away, or make a switch dearer.',
    figure: 'timeline',
    controls: 'noise switch:0..256',
  },
  {
    title: 'A node is lost',
    scenario: () => ({
      version: 1,
      model: 'llama-3.1-8b',
      cluster: { gpus: 64 },
      controller: { noise: 0 },
      phases: [{ seq: 8192, seconds: 6 * 3600 }],
      workload: {
        failures: { events: [{ at_seconds: 2 * 3600, nodes: 1, down_seconds: 2 * 3600 }] },
      },
    }),
    idea: 'Machines fail, and the work since the last checkpoint goes with them. The job can wait for the node to return, or find a layout for the GPUs that are left.',
    finding: tell.lostNode,
    invitation: 'Lose more nodes, or keep them away for longer.',
    figure: 'timeline',
    controls: 'outage_nodes outage_hours',
  },
];
