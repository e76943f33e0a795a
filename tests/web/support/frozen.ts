import { readdirSync, readFileSync } from 'node:fs';

const folder = new URL('../../data/scenarios/', import.meta.url);

export const readFrozen = (path: string) => JSON.parse(readFileSync(new URL(path, folder), 'utf8'));

/** Files as version 1 was released to read them, by name. Add to them, and never edit one. */
export const frozenScenarios: [string, any][] = readdirSync(new URL('version-1', folder)).map(
  (name) => [name, readFrozen(`version-1/${name}`)],
);
