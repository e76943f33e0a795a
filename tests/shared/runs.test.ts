import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const folder = new URL('../../../shared/runs/', import.meta.url);
const rowsOf = (file: URL) => readFileSync(file, 'utf8').trim().split(/\r?\n/).slice(1);

test('the runs that the constants are fitted on are the published ones, unchanged', () => {
  const published = readdirSync(folder)
    .filter((name) => name.endsWith('.csv'))
    .flatMap((name) => rowsOf(new URL(name, folder)));
  const kept = rowsOf(new URL('../../cpp/fit/data/runs.csv', import.meta.url));
  expect(kept.sort()).toEqual(published.sort());
});
