import { expect, test } from 'vitest';
import { decodeLink, encodeLink } from '../../../web/engine/link.ts';
import { shardshift } from '../support/command.ts';

const scenario = { version: 1, cost_model: 'teaching' } as const;
const view = { chart: 'map', map_mode: 'pp', phase: 1, pins: ['tp=4,pp=1', 'tp=2,pp=2'] };
const link = encodeLink({ scenario, view });

test.each([
  [['--view', 'map'], /<title>The best layout’s pipeline degree/],
  [['--view', 'compare'], /dp 16 · tp 4 against dp 16 · tp 2 · pp 2 at 1K tokens/],
  [['--view', 'time', '--phase', '2'], /<desc>The teaching formula on 64 GPUs, dp 32 · tp 2 at 2K/],
])('render %j follows a link’s settings, and its flags come first', (flags, words) => {
  expect(shardshift(['render', link, ...flags]).stdout).toMatch(words);
});

test('render names a phase that the run lacks', () => {
  const { status, stderr } = shardshift(['render', link, '--view', 'time', '--phase', '6']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('phase: must be at most 5')]);
});

test('link opens another view, and keeps the rest of what was seen', () => {
  const { stdout } = shardshift(['link', link, '--view', 'traffic', '--phase', '3']);
  expect(decodeLink(stdout).view).toEqual({ ...view, chart: 'traffic', tabs: ['map'], phase: 3 });
});
