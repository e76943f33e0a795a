import glue from '../../dist/engine/full.js';
import type { FullModule } from './controller.ts';
import { fullModule } from './node-engine.ts';

export const nodeModule: FullModule = async () => ({ glue, module: await fullModule() });
