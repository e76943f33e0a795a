// The slider of the tail, on the built page: `node tests/bench/packing-slider.ts`.
import { chromium } from '@playwright/test';
import { median, quantile } from 'd3-array';
import { siteFolder } from '../../web/cli/paths.ts';
import { listen, staticFiles } from '../../web/cli/static-server.ts';
import { encodeLink } from '../../web/engine/link.ts';
import { engine } from '../../web/engine/node-engine.ts';
import { chromiumOptions } from '../e2e/support/browsers.ts';
import { report } from './support/report.ts';

const { examples } = await engine.call('catalog', {});
const { scenario } = examples.find(({ name }) => name === 'mixed-lengths')!;
const server = await listen(staticFiles(siteFolder), 0);
const browser = await chromium.launch(chromiumOptions);
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });

/** Times each input until the picture of its tail, or of a later one, is painted. */
function watchPicture(view: any) {
  const latencies: number[] = [];
  const figure = view.renderRoot.querySelector('ss-figure');
  let inputs: { at: number; sigma: number }[] = [];
  addEventListener('input', ({ timeStamp }) =>
    inputs.push({ at: timeStamp, sigma: view.store.scenario.phases[0].documents.sigma }),
  );
  figure.addController({
    hostUpdated() {
      const count = inputs.findIndex(({ sigma }) => sigma === figure.report.documents.sigma) + 1;
      const answered = inputs.slice(0, count);
      inputs = inputs.slice(count);
      const painted = () => latencies.push(...answered.map(({ at }) => performance.now() - at));
      requestAnimationFrame(() => setTimeout(painted));
    },
  });
  return latencies;
}

try {
  console.log('Dragging the tail over its whole range, on Llama 3.1 8B with 64 H100s');
  await page.goto(`${server.url}#${encodeLink({ scenario })}`);
  await page.locator('ss-packing-gain-view svg').waitFor({ timeout: 120_000 });
  await page.waitForTimeout(3000);
  const slider = page.getByRole('slider', { name: /Tail/ });
  await slider.evaluate((input) => input.scrollIntoView());
  const { x, y, width, height } = (await slider.boundingBox())!;
  const watched = await page.locator('ss-packing-view').evaluateHandle(watchPicture);
  await page.mouse.move(x + 10, y + height / 2);
  await page.mouse.down();
  // Two seconds or so from end to end, there and back twice.
  for (let move = 0; move < 400; move += 1) {
    const share = 1 - Math.abs(((move / 100) % 2) - 1);
    await page.mouse.move(x + 10 + share * (width - 20), y + height / 2);
    await page.waitForTimeout(16);
  }
  await page.waitForTimeout(1000);
  const latencies = await watched.jsonValue();
  await page.mouse.up();
  report('inputs answered', latencies.length, { atLeast: 80 });
  report('input to painted picture, median (ms)', median(latencies)!, { atMost: 100 });
  report('input to painted picture, 90th centile (ms)', quantile(latencies, 0.9)!);
} finally {
  await browser.close();
  server.close();
}
