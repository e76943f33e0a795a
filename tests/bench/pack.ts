// What planning documents of mixed length costs in WebAssembly.
import { median, range } from 'd3-array';
import { engine } from '../../web/engine/node-engine.ts';
import { report } from './support/report.ts';

const scenarioOf = (documents, rest = {}) => ({
  version: 1,
  model: 'llama-3.1-8b',
  cluster: { gpus: 64 },
  phases: [{ seq: 131_072, tokens: 1e11, documents }],
  ...rest,
});

async function milliseconds(scenario) {
  const start = performance.now();
  await engine.call('pack', { scenario, sample: false });
  return performance.now() - start;
}

async function medianOf(scenarios) {
  const times = [];
  for (const scenario of scenarios) times.push(await milliseconds(scenario));
  return median(times);
}

const sigmas = range(0, 2.55, 0.1);
await medianOf(sigmas.slice(10, 15).map((sigma) => scenarioOf({ preset: 'long-tail', sigma })));
for (const [name, documents] of [
  ['the preset', { preset: 'long-tail' }],
  ['a log-normal', { median: 1024 }],
]) {
  const answers = await medianOf(sigmas.map((sigma) => scenarioOf({ ...documents, sigma })));
  report(`A slider's answer for ${name}, ms`, answers, { atMost: 100 });
}

// Both batches get the fewest draws, so the larger places ten times the documents.
const atBatch = (batch_tokens) =>
  medianOf(range(3).map(() => scenarioOf('long-tail', { training: { batch_tokens } })));
const [few, many] = [await atBatch(2 ** 24), await atBatch(10 * 2 ** 24)];
report('About 9,000 documents in a step, ms', few);
report('About 90,000, ms', many);
report('Ten times the documents, times as long', many / few, { atMost: 15 });
