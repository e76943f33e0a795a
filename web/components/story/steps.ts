import type { Catalog } from '../../engine/types/catalog.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import { mixedLengthsExample } from '../packing/example.ts';
import { type Facts, type Need, TEACHING } from './facts.ts';
import * as tell from './sentences.ts';

export interface Step {
  title: string;
  scenario(catalog: Catalog): Scenario;
  /** Like the title and the invitation, it claims only what is true whatever the reader does. */
  idea: string;
  /** What the engine finds for the scenario as it stands. */
  finding(facts: Facts): string;
  /** The report that the finding reads besides the plan. A timeline needs `run`, and packing `packed`. */
  needs?: Need;
  invitation: string;
  figure: 'cluster' | 'morph' | 'packing' | 'throughput' | 'timeline';
  /** A view to show under the figure. */
  second?: 'morph';
  controls: string;
}

export const STEPS: Step[] = [
  {
    title: 'Memory forces sharding',
    scenario: () => ({ ...TEACHING, phases: [{ seq: 2048, seconds: 600 }] }),
    idea: 'The simplest layout gives every GPU a whole copy of the model and different text to read: that is data parallelism, or dp. But a copy must also hold its activations, which grow with the length of the text. When they no longer fit in HBM, the GPU’s own memory, GPUs team up and each holds one piece of a copy, a shard: that is tensor parallelism, or tp. The number after each name is its degree: how many ways that split goes.',
    finding: tell.memory,
    needs: 'unsplit',
    invitation: 'Drag the length, and watch the teams grow.',
    figure: 'cluster',
    controls: 'seq:512..8k memory',
  },
  {
    title: 'Where tensor parallelism stops',
    scenario: () => TEACHING,
    idea: 'GPUs that share a copy by tp add up their results at every layer, in an exchange called an all-reduce. Inside one machine, a node, it goes over NVLink. Between nodes it goes through a NIC and over InfiniBand. Where that network is too slow, it is cheaper to deal the layers out to stages, which is pipeline parallelism, or pp.',
    finding: tell.nodeEdge,
    invitation: 'Make the node smaller or the network faster. No rule here says where tp stops.',
    figure: 'morph',
    controls: 'gpus_per_node:2..16 network',
  },
  {
    title: 'A fixed layout can lose in two ways',
    scenario: () => TEACHING,
    idea: 'A run starts on short sequences and ends on long ones. Static-small holds the layout that is best at the start. Static-robust looks for one that is safe to the end.',
    finding: tell.staticLosses,
    invitation: 'Change the memory or the GPUs, and see which way each loss moves.',
    figure: 'throughput',
    controls: 'memory gpus',
  },
  {
    title: 'The same on a real run',
    scenario: (catalog) => catalog.examples[1].scenario,
    idea: 'A real step holds a fixed number of tokens, however many copies share them, and each token’s attention grows dearer with length. Real jobs also have more ways to save memory, such as ZeRO and recompute, and they can cut long sequences into pieces, which is context parallelism, or cp.',
    finding: tell.realGain,
    needs: 'teaching',
    invitation: 'Try another model, or more GPUs.',
    figure: 'throughput',
    second: 'morph',
    controls: 'model gpus',
  },
  {
    title: 'Switches cost, and noise can make greedy thrash',
    scenario: () => ({
      ...TEACHING,
      phases: [1024, 16_384].map((seq) => ({ seq, seconds: 900 })),
      switch: { seconds: 8 },
    }),
    idea: 'A switch stalls the job for as long as it takes. A controller, the program that picks the layout as the job runs, sees only measurements, with whatever noise they hold. Greedy takes whatever looks fastest now. Hysteresis waits until a gain has lasted for a set time, its dwell. Payback switches once the time lost would have paid for it.',
    finding: tell.thrashing,
    needs: 'run',
    invitation: 'Take the noise away, or make a switch dearer.',
    figure: 'timeline',
    controls: 'noise switch:0..256',
  },
  {
    title: 'When nodes are lost',
    scenario: () => ({
      version: 1,
      model: 'llama-3.1-8b',
      cluster: { gpus: 64 },
      controller: { noise: 0 },
      phases: [{ seq: 8192, seconds: 6 * 3600 }],
      workload: {
        // Checkpoints are half an hour apart, so this is 20 minutes after one.
        failures: {
          events: [{ at_seconds: 2 * 3600 + 20 * 60, nodes: 1, down_seconds: 2 * 3600 }],
        },
      },
    }),
    idea: 'Machines fail, and the work since the last checkpoint goes with them. The job can wait for its nodes to return, or find a layout for the GPUs that are left.',
    finding: tell.lostNode,
    needs: 'run',
    invitation: 'Lose more nodes, or keep them away for longer.',
    figure: 'timeline',
    controls: 'outage_nodes outage_hours',
  },
  {
    title: 'Lengths differ within a step, too',
    scenario: (catalog) => mixedLengthsExample(catalog).scenario,
    idea: 'Real long-context data is mostly short documents and a few very long ones. A fixed layout must have room for the longest, so it splits the short ones too, and pays for the traffic. And attention grows with the square of a length, so the GPUs that draw a long document keep the rest waiting. Balancing evens out that work. Dynamic groups also give each document only the GPUs that it needs.',
    finding: tell.mixedLengths,
    needs: 'packed',
    invitation: 'Start with no tail, lengthen it, and watch where the time goes.',
    figure: 'packing',
    controls: 'tail',
  },
];

/** The article's captions say the same of the same figures, each by its `data-finding`. */
export const ARTICLE_FINDINGS: Record<string, Pick<Step, 'finding' | 'needs'>> = {
  'node-edge': { finding: tell.nodeEdge },
  'static-losses': { finding: tell.staticLosses },
  'real-gain': { finding: tell.realGain, needs: 'teaching' },
  'mixed-lengths': { finding: tell.mixedLengths, needs: 'packed' },
};
