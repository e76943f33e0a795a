import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import coreGlue from '../../dist/engine/core.js';
import fullGlue from '../../dist/engine/full.js';
import { instantiate } from '../../web/engine/instance.ts';
import { coreCommands } from '../../web/engine/routing.ts';
import { asksForFullModule } from '../../web/engine/worker/growing-runner.ts';
import { randomScenarios } from './support/scenarios.ts';

const nativeEngine = process.env.SHARDSHIFT_NATIVE ?? 'build/sanitize/call_engine';
const scenarios = await randomScenarios(24, 4);

const requests: Record<string, object[]> = {
  catalog: [{}],
  scenario: scenarios.map((scenario) => ({ scenario })),
  number: [{ text: '128k' }, { text: '1,200 GB', unit: 'GiB' }],
  plan: scenarios.map((scenario) => ({ scenario })),
  pack: ['long-tail', { median: 3000, sigma: 1.2 }].map((documents) => ({
    scenario: {
      version: 1,
      cluster: { gpus: 8 },
      search: { pp: [1] },
      training: { batch_tokens: '256k' },
      phases: [{ seq: 32_768, tokens: 1e9, documents }],
    },
  })),
  search: scenarios.map((scenario) => ({ scenario, phase: 0, top: 20 })),
  layouts: scenarios.map((scenario) => ({ scenario, phase: 0 })),
  simulate: scenarios.slice(0, 8).map((scenario) => ({
    scenario: { ...scenario, controller: { noise: 0.05, seed: 7 } },
  })),
};

async function wasmEngine(name: string, glue: typeof fullGlue) {
  const module = await WebAssembly.compile(readFileSync(`dist/engine/${name}.wasm`));
  const instance = await instantiate(glue, module);
  return (command: string, request: object) =>
    JSON.parse(instance(command, JSON.stringify(request), () => {}));
}
const [core, full] = [await wasmEngine('core', coreGlue), await wasmEngine('full', fullGlue)];

/** Where two JSON values differ, numbers by more than one part in 10^12. */
function differences(a: any, b: any, path = ''): string[] {
  // How long a search took is the one figure that comes from a clock.
  if (a === b || path === '.result.seconds') return [];
  if (typeof a === 'number' && Math.abs(a - b) <= 1e-12 * Math.abs(a)) return [];
  if (!a || !b || typeof a !== 'object') return [`${path}: ${a} against ${b}`];
  const keys = Object.keys({ ...a, ...b });
  return keys.flatMap((key) => differences(a[key], b[key], `${path}.${key}`));
}

test.each(Object.keys(requests))('%s agrees between native code and WebAssembly', (command) => {
  const input = requests[command].map((request) => `${command} ${JSON.stringify(request)}\n`);
  const output = execFileSync(nativeEngine, { input: input.join(''), maxBuffer: 2 ** 28 });
  const replies = String(output).trim().split('\n');
  for (const [index, request] of requests[command].entries()) {
    const native = JSON.parse(replies[index]);
    expect(native.error, input[index]).toBeUndefined();
    expect(differences(native, full(command, request)), input[index]).toEqual([]);
    if (coreCommands.includes(command)) {
      const reply = core(command, request);
      const needsFull =
        command === 'plan' &&
        (input[index].includes('"documents"') ||
          native.result.phases.some(({ shortfall }) => shortfall));
      const isTheFullModules = asksForFullModule(JSON.stringify(reply));
      expect(isTheFullModules && !needsFull, input[index]).toBe(false);
      if (!isTheFullModules) expect(differences(native, reply), input[index]).toEqual([]);
    }
  }
});

test('every command of the small module is compared', () => {
  expect(Object.keys(requests)).toEqual(expect.arrayContaining([...coreCommands]));
});
