import type { OnProgress } from '../engine.ts';
import type { Instance } from '../instance.ts';
import type { FromWorker, ToWorker } from './messages.ts';

/** One instance of the engine, which runs one call at a time. */
export interface Runner {
  /** Rejects if the instance dies or is stopped, after which it is of no more use. */
  run(command: string, request: string, onProgress: OnProgress): Promise<string>;
  stop(): void;
}

/** A worker that the browser has ended fires no event, so silence is the only sign of it. */
const silenceLimitMs = 3000;

/** A worker cannot start from another origin, but one of this origin can import from there. */
function spawn(scriptUrl: string): Worker {
  const url = new URL(scriptUrl, location.href);
  if (url.origin === origin && url.protocol.startsWith('http')) {
    return new Worker(url, { type: 'module' });
  }
  const source = `import(${JSON.stringify(url)}).catch(reportError)`;
  const blobUrl = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  try {
    return new Worker(blobUrl);
  } finally {
    URL.revokeObjectURL(blobUrl);
  }
}

export class WorkerRunner implements Runner {
  readonly #worker: Worker;
  #listener: (message: FromWorker) => void = () => {};

  private constructor(worker: Worker) {
    this.#worker = worker;
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.#listener(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.#listener({ kind: 'crash', message: event.message ?? 'the worker failed' });
    };
  }

  /** The script loads while the module is still on its way. */
  static async start(scriptUrl: string, module: Promise<WebAssembly.Module>): Promise<Runner> {
    const runner = new WorkerRunner(spawn(scriptUrl));
    try {
      await runner.#answer();
      await runner.#answer(await module);
      return runner;
    } catch (error) {
      runner.stop();
      throw error;
    }
  }

  run(command: string, request: string, onProgress: OnProgress): Promise<string> {
    const silence = setTimeout(() => this.stop(), silenceLimitMs);
    return this.#answer({ command, request }, (fraction) => {
      clearTimeout(silence);
      onProgress(fraction);
    }).finally(() => clearTimeout(silence));
  }

  stop(): void {
    this.#worker.terminate();
    this.#listener({ kind: 'crash', message: 'the worker stopped' });
  }

  #answer(message?: ToWorker, onProgress?: OnProgress): Promise<string> {
    return new Promise((resolve, reject) => {
      this.#listener = (answer) => {
        if (answer.kind === 'progress') onProgress?.(answer.fraction);
        else if (answer.kind === 'crash') reject(new Error(answer.message));
        else resolve(answer.kind === 'reply' ? answer.json : '');
      };
      if (message) this.#worker.postMessage(message);
    });
  }
}

/** For a page that forbids workers. It lets the page paint between calls, but cannot stop one. */
export function mainThreadRunner(instance: Instance): Runner {
  return {
    async run(command, request, onProgress) {
      await new Promise((resolve) => setTimeout(resolve));
      return instance(command, request, onProgress);
    },
    stop() {},
  };
}
