import { open, type Shardshift } from './api.ts';
import { nodeModule } from './node-controller.ts';
import { engine } from './node-threads.ts';

export * from './exports.ts';

export function load(): Promise<Shardshift> {
  return open(engine, nodeModule);
}
