// The built page under a drag and under many edits: `node tests/bench/page.ts [EDITS]`.
import { execFileSync } from 'node:child_process';
import { chromium } from '@playwright/test';
import { median, quantile } from 'd3-array';
import { siteFolder } from '../../web/cli/paths.ts';
import { listen, staticFiles } from '../../web/cli/static-server.ts';
import { encodeLink } from '../../web/engine/link.ts';
import type { Scenario } from '../../web/engine/types/scenario.ts';
import { chromiumOptions } from '../e2e/support/browsers.ts';
import { allDrawn } from '../e2e/support/page.ts';
import { deepseek } from './support/large-jobs.ts';
import { report } from './support/report.ts';

const LLAMA = { version: 1, model: 'llama-3.1-8b' };
const edits = Number(process.argv[2] ?? 10_000);
const server = await listen(staticFiles(siteFolder), 0);
const browser = await chromium.launch(chromiumOptions);
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });

/** Times each input until the frame that shows an answer to it, or to a later one, is painted. */
function watchInputs() {
  const element = document.querySelector('shard-shift')!;
  const timings = { latencies: [] as number[], longTasks: [] as number[] };
  let inputs: { at: number; scenario: unknown }[] = [];
  addEventListener('input', ({ timeStamp }) =>
    inputs.push({ at: timeStamp, scenario: element.store!.scenario }),
  );
  addEventListener('shard-shift-change', ({ detail }) => {
    const count = inputs.findLastIndex(({ scenario }) => scenario === detail.scenario) + 1;
    const answered = inputs.slice(0, count);
    inputs = inputs.slice(count);
    const painted = () =>
      timings.latencies.push(...answered.map(({ at }) => performance.now() - at));
    requestAnimationFrame(() => setTimeout(painted));
  });
  new PerformanceObserver((list) => {
    timings.longTasks.push(...list.getEntries().map((task) => task.duration));
  }).observe({ type: 'longtask' });
  return timings;
}

async function dragToAndFro(name: string, maxMedianMs: number) {
  const slider = page.getByRole('slider', { name }).first();
  await slider.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await slider.boundingBox())!;
  const timings = await page.evaluateHandle(watchInputs);
  await page.mouse.move(x + 10, y + height / 2);
  await page.mouse.down();
  for (let move = 0; move < 320; move += 1) {
    const share = 1 - Math.abs(((move / 40) % 2) - 1);
    await page.mouse.move(x + 10 + share * (width - 20), y + height / 2);
    await page.waitForTimeout(16);
  }
  await page.locator('shard-shift[data-state="ready"]').waitFor();
  const { latencies, longTasks } = await timings.jsonValue();
  await page.mouse.up();
  report('inputs', latencies.length);
  report('input to painted answer, median (ms)', median(latencies)!, { atMost: maxMedianMs });
  report('input to painted answer, 90th centile (ms)', quantile(latencies, 0.9)!);
  report('main-thread tasks over 50 ms', longTasks.length, { atMost: 0 });
  if (longTasks.length > 0) report('the longest of them (ms)', Math.max(...longTasks));
}

/** Each edit is new to the engine, and is answered and drawn before the next. */
async function editMany({ from, count }: { from: number; count: number }) {
  const element = document.querySelector('shard-shift')!;
  element.store!.dragging = true;
  for (let edit = from; edit < from + count; edit += 1) {
    element.store!.set('cluster.inter_node_gbit_per_gpu', 100 + edit / 10);
    await new Promise((resolve) =>
      element.addEventListener('shard-shift-change', resolve, { once: true }),
    );
  }
}

/** The renderer's resident size counts the workers and their WebAssembly memory too. */
async function memory() {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  const { nodes } = await session.send('Memory.getDOMCounters');
  const { processInfo } = await (await browser.newBrowserCDPSession()).send(
    'SystemInfo.getProcessInfo',
  );
  const renderers = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
  const sizesKib = String(execFileSync('ps', ['-o', 'rss=', '-p', renderers.join()])).match(
    /\d+/g,
  )!;
  const mib = (bytes: number) => Number((bytes / 2 ** 20).toFixed(1));
  return {
    heap_mib: mib(usedSize),
    nodes,
    renderer_mib: mib(1024 * Math.max(...sizesKib.map(Number))),
  };
}

async function open(scenario: Scenario = LLAMA) {
  await page.goto('about:blank');
  await page.goto(`${server.url}#${encodeLink({ scenario })}`);
  await page.locator('shard-shift[data-state="ready"]').waitFor();
  await page.waitForTimeout(5000);
  await allDrawn(page);
}

try {
  for (const [job, scenario, maxMedianMs] of [
    ['Llama 3.1 8B with 64 H100s', LLAMA, 50],
    ['DeepSeek-V3 with 2,048 H100s', deepseek as Scenario, 200],
  ] as const) {
    for (const name of ['Longest length', 'GPUs']) {
      console.log(`Dragging "${name}" over its whole range, on ${job}`);
      await open(scenario);
      await dragToAndFro(name, maxMedianMs);
    }
  }

  console.log(`${edits} edits; growth is counted from the first fifth of them`);
  // One phase keeps the wait short, and every part of the page still runs.
  await open({ ...LLAMA, phases: [{ seq: 8192, tokens: 1e11 }] });
  const warmUp = Math.ceil(edits / 5);
  await page.evaluate(editMany, { from: 0, count: warmUp });
  const before = await memory();
  await page.evaluate(editMany, { from: warmUp, count: edits - warmUp });
  const after = await memory();
  report('JavaScript heap (MiB)', after.heap_mib);
  report('its growth (MiB)', after.heap_mib - before.heap_mib, { atMost: 1 });
  report('growth in DOM nodes', after.nodes - before.nodes, { atMost: 100 });
  report('renderer with its workers (MiB)', after.renderer_mib);
  report('its growth, as a ratio', after.renderer_mib / before.renderer_mib, { atMost: 1.1 });
} finally {
  await browser.close();
  server.close();
}
