import { open, type Shardshift } from './api.ts';
import { engine } from './client.ts';
import { fullModuleParts } from './modules.ts';

export * from './exports.ts';

export function load(): Promise<Shardshift> {
  return open(engine, fullModuleParts);
}
