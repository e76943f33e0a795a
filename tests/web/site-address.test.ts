import { expect, test } from 'vitest';
import { asFolder } from '../../web/components/share/site-address.ts';

test.each([
  ['shardshift', 'shardshift/'],
  [' ../figures/ ', '../figures/'],
  ['https://example.org/shardshift/index.html#v1.x', 'https://example.org/shardshift/'],
  ['/embed.js', '/'],
  ['embed.js', ''],
  ['', ''],
])('the folder of %j is %j', (typed, folder) => {
  expect(asFolder(typed)).toBe(folder);
});
