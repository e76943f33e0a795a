import type createFull from '../../dist/engine/full.js';
import type { OnProgress } from './engine.ts';

/** The JavaScript that Emscripten writes beside a module. */
export type Glue = typeof createFull;

/** The engine's one function, from JSON to JSON. It throws only if the instance has crashed. */
export type Instance = (command: string, request: string, onProgress: OnProgress) => string;

export function instantiate(glue: Glue, module: WebAssembly.Module): Promise<Instance> {
  return new Promise((resolve, reject) => {
    const instantiateWasm = (
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance) => void,
    ) => WebAssembly.instantiate(module, imports).then(receive).catch(reject);
    // The glue would encode a string a character at a time.
    const encoder = new TextEncoder();
    glue({ instantiateWasm }).then(({ call }) => {
      resolve((command, request, onProgress) => call(command, encoder.encode(request), onProgress));
    }, reject);
  });
}
