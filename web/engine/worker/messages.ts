import type { Stage } from '../engine.ts';

/** The first message to a worker is the compiled module, and each later one is a call. */
export type ToWorker = WebAssembly.Module | { command: string; request: string };

export type FromWorker =
  | { kind: 'ready' }
  | { kind: 'progress'; fraction: number; stage?: Stage }
  | { kind: 'reply'; json: string }
  | { kind: 'crash'; message: string };
