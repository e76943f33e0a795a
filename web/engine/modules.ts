import { type Glue, instantiate } from './instance.ts';
import coreWorkerUrl from './worker/core-worker.ts?worker&url';
import fullWorkerUrl from './worker/full-worker.ts?worker&url';
import { growingRunner } from './worker/growing-runner.ts';
import { mainThreadRunner, type Runner, WorkerRunner } from './worker/runner.ts';
import { webWorker } from './worker/web-worker.ts';

export interface ModuleFiles {
  wasmUrl: string;
  workerUrl: string;
}

async function compile(wasmUrl: string): Promise<WebAssembly.Module> {
  const response = await fetch(wasmUrl);
  if (!response.ok) throw new Error(`${wasmUrl} gave status ${response.status}`);
  // Streaming is refused for any other type, and many hosts send application/octet-stream.
  return response.headers.get('Content-Type') === 'application/wasm'
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** A WebAssembly module that is fetched and compiled once, however many runners it starts. */
class EngineModule {
  files: ModuleFiles;
  readonly #importGlue: () => Promise<{ default: Glue }>;
  #compiled?: Promise<WebAssembly.Module>;
  #workersRefused = false;

  constructor(files: ModuleFiles, importGlue: () => Promise<{ default: Glue }>) {
    this.files = files;
    this.#importGlue = importGlue;
  }

  async startRunner(): Promise<Runner> {
    const compiled = this.#compile();
    if (!this.#workersRefused) {
      try {
        return await WorkerRunner.start(webWorker(this.files.workerUrl), compiled);
      } catch {
        // If the module is at fault and not the worker, this throws its error.
        await compiled;
        this.#workersRefused = true;
      }
    }
    const glue = await this.#importGlue();
    return mainThreadRunner(await instantiate(glue.default, await compiled));
  }

  /** For an instance on the calling thread. */
  async parts(): Promise<{ glue: Glue; module: WebAssembly.Module }> {
    const [glue, module] = await Promise.all([this.#importGlue(), this.#compile()]);
    return { glue: glue.default, module };
  }

  #compile(): Promise<WebAssembly.Module> {
    if (!this.#compiled) {
      this.#compiled = compile(this.files.wasmUrl);
      // The network may be back by the next call.
      this.#compiled.catch(() => {
        this.#compiled = undefined;
      });
    }
    return this.#compiled;
  }
}

const full = new EngineModule(
  {
    wasmUrl: new URL('../../dist/engine/full.wasm', import.meta.url).href,
    workerUrl: fullWorkerUrl,
  },
  () => import('../../dist/engine/full.js'),
);

const core = new EngineModule(
  {
    wasmUrl: new URL('../../dist/engine/core.wasm', import.meta.url).href,
    workerUrl: coreWorkerUrl,
  },
  () => import('../../dist/engine/core.js'),
);

let coreIsRetired = false;

export const fullModuleParts = (): ReturnType<EngineModule['parts']> => full.parts();

export const startFullRunner = (): Promise<Runner> => full.startRunner();

/** For the commands that the small module has. */
export async function startCoreRunner(): Promise<Runner> {
  if (coreIsRetired) return startFullRunner();
  return growingRunner(await core.startRunner(), () => {
    retireCoreModule();
    return startFullRunner();
  });
}

/** From now on the full module serves every command. Says whether that is a change. */
export function retireCoreModule(): boolean {
  const changes = !coreIsRetired;
  coreIsRetired = true;
  return changes;
}

/** For a page that is one file: before the first call, give the full module as data URLs. */
export function useInlineEngine(files: ModuleFiles): void {
  full.files = files;
  retireCoreModule();
}
