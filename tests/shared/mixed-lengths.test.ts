import { readFileSync } from 'node:fs';
import { mean, range } from 'd3-array';
import { expect, test } from 'vitest';
import { engine } from '../../web/engine/node-engine.ts';

const table = readFileSync(
  new URL('../../../shared/field/mixed-lengths.csv', import.meta.url),
  'utf8',
);
const rowsOf = (source: string) =>
  table
    .split(/\r?\n/)
    .filter((line) => line.startsWith(`${source},`))
    .map((line) => line.replace(/"[^"]*"/g, '').split(','))
    .map((cells) => ({ gpus: Number(cells[2]), baseline: cells[6], speedup: Number(cells[10]) }));

/** Megatron's mock lengths: a log-normal of mean 1,024 and sigma 1.5, clipped to 128 and 8,192. */
function mockLengths() {
  const [sigma, points] = [1.5, 4000];
  const bins = new Map<number, number>();
  for (const z of range(-6, 6, 12 / points)) {
    const length = Math.floor(1024 * Math.exp(sigma * z - sigma ** 2 / 2));
    const clipped = Math.min(Math.max(length, 128), 8192);
    bins.set(clipped, (bins.get(clipped) ?? 0) + Math.exp(-(z ** 2) / 2));
  }
  const total = [...bins.values()].reduce((a, b) => a + b);
  return {
    histogram: [...bins].map(([length, weight]) => [length, length, weight]),
    meanLength: [...bins].reduce((sum, [length, weight]) => sum + (length * weight) / total, 0),
  };
}

/** As its benchmark_dcp.sh launches them: cp 4, no ZeRO, no overlap, two documents to a GPU. */
async function megatronGains(accelerator: string, gpus_per_node: number) {
  const { histogram, meanLength } = mockLengths();
  const gains = [];
  for (const { gpus } of rowsOf('megatron-dcp')) {
    const scenario = {
      version: 1,
      model: {
        ...{ layers: 12, hidden: 2048, ffn: 8192, heads: 16, vocab: 131_072 },
        ...{ gated_mlp: false, tied_embeddings: true },
      },
      cluster: { accelerator, gpus, gpus_per_node },
      training: { batch_tokens: Math.round(2 * gpus * meanLength), overlap: false },
      search: `dp=${gpus / 4},tp=1,pp=1,cp=4,micro_batch=1,zero=0,recompute=none,cp_comm=ring`,
      phases: [{ seq: 8192, tokens: 1e9, documents: { histogram } }],
    };
    const report = await engine.call('pack', { scenario, sample: false });
    expect(report.strategies.dynamic.tokens_per_rank).toBe(2048);
    gains.push(report.gain_over_packed.expected);
  }
  return gains;
}

// The source names only four GPUs to a node. A GB200's and a GB300's nodes are trays of a rack.
test.each([
  ['gb200', 72, 0.15],
  ['gb300', 72, 0.15],
  ['b200', 4, 0.2],
  ['h100-sxm', 4, 0.2],
  ['a100-sxm-80g', 4, 0.2],
])("the mean gain of Megatron's five runs on %s", async (accelerator, node, tolerance) => {
  const measured = mean(rowsOf('megatron-dcp'), (row) => row.speedup);
  const gains = await megatronGains(accelerator, node);
  console.log(accelerator, gains.map((gain) => gain.toFixed(2)).join(' '), mean(gains).toFixed(3));
  expect(gains).toHaveLength(5);
  expect(Math.abs(mean(gains) / measured - 1)).toBeLessThan(tolerance);
});

// Its corpora are not published as lengths, so the preset stands in, and 512 documents are 1M tokens.
test("a job like FlexSP's gains, and by no more than its best case", async () => {
  const best = Math.max(...rowsOf('flexsp').map((row) => row.speedup));
  for (const inter_node_gbit_per_gpu of [50, 400]) {
    for (const seq of [196_608, 393_216]) {
      const scenario = {
        version: 1,
        model: {
          layers: 32,
          hidden: 4096,
          ffn: 16_384,
          heads: 32,
          vocab: 50_257,
          gated_mlp: false,
        },
        cluster: { accelerator: 'a100-sxm-40g', gpus: 64, inter_node_gbit_per_gpu },
        training: { batch_tokens: 1e6 },
        phases: [{ seq, tokens: 1e9, documents: 'long-tail' }],
      };
      const { gain, gain_over_packed } = await engine.call('pack', { scenario, sample: false });
      console.log(inter_node_gbit_per_gpu, seq, gain_over_packed.expected, gain.expected);
      expect(gain_over_packed.expected).toBeGreaterThan(1);
      expect(gain_over_packed.expected).toBeLessThan(best);
    }
  }
});
