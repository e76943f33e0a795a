import type { OnProgress } from './engine.ts';

/**
 * The JavaScript that Emscripten writes beside a module. The full one's gives this and more. Its
 * own types are not in the package, so this states what is used of them.
 */
export type Glue = (options?: unknown) => Promise<{
  call(
    command: string,
    request: Uint8Array,
    progress: (fraction: number, done: number, total: number, units: string) => void,
  ): string;
}>;

/** The engine's one function, from JSON to JSON. It throws only if the instance has crashed. */
export type Instance = (command: string, request: string, onProgress: OnProgress) => string;

const reportGapMs = 50;

/** The engine has no clock, so its counts are thinned here. A stage's first and last always pass. */
function paced(onProgress: OnProgress) {
  let last: { units?: string; atMs: number } = { atMs: 0 };
  return (fraction: number, done: number, total: number, units: string): void => {
    const atMs = performance.now();
    if (units === last.units && done < total && atMs - last.atMs < reportGapMs) return;
    last = { units, atMs };
    onProgress(fraction, total > 0 ? { done, total, units } : undefined);
  };
}

export function startModule(glue: Glue, module: WebAssembly.Module): ReturnType<Glue> {
  return new Promise((resolve, reject) => {
    const instantiateWasm = (
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance) => void,
    ) => WebAssembly.instantiate(module, imports).then(receive).catch(reject);
    glue({ instantiateWasm }).then(resolve, reject);
  });
}

export async function instantiate(glue: Glue, module: WebAssembly.Module): Promise<Instance> {
  const { call } = await startModule(glue, module);
  // The glue would encode a string a character at a time.
  const encoder = new TextEncoder();
  return (command, request, onProgress) =>
    call(command, encoder.encode(request), paced(onProgress));
}
