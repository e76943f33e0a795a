import type { Catalog, Example } from '../../engine/types/catalog.ts';

/** A real run that adapts within each step. The first screen and the tour both show it. */
export function mixedLengthsExample({ examples }: Catalog): Example {
  return examples.find(({ name }) => name === 'mixed-lengths') as Example;
}
