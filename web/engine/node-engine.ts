import { readFile } from 'node:fs/promises';
import glue from '../../dist/engine/full.js';
import { type Engine, readReply, writeRequest } from './engine.ts';
import { aborted, EngineFailure } from './errors.ts';
import { type Instance, instantiate } from './instance.ts';

let compiled: Promise<WebAssembly.Module> | undefined;
let instance: Promise<Instance> | undefined;

/** It is compiled once, for this thread and any other. */
export function fullModule(): Promise<WebAssembly.Module> {
  const file = new URL('../../dist/engine/full.wasm', import.meta.url);
  compiled ??= readFile(file).then((wasm) => WebAssembly.compile(wasm));
  return compiled;
}

/** Runs the full module on the calling thread, so a call that has started cannot be stopped. */
export const engine: Engine = {
  async call(command, request, { signal, onProgress = () => {} } = {}) {
    const json = writeRequest(request);
    instance ??= fullModule().then((module) => instantiate(glue, module));
    const run = await instance;
    if (signal?.aborted) throw aborted();
    let reply: string;
    try {
      reply = run(command, json, onProgress);
    } catch (error) {
      instance = undefined;
      throw new EngineFailure('stopped', error);
    }
    return readReply(reply);
  },
};
