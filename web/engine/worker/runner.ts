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

/** A browser's worker, or a thread of Node. */
interface Thread {
  postMessage(message: ToWorker): void;
  terminate(): void;
}

/** Starts a thread whose messages, and whose death, go to the listener. */
export type Spawn = (listener: (message: FromWorker) => void) => Thread;

export class WorkerRunner implements Runner {
  readonly #worker: Thread;
  #listener: (message: FromWorker) => void = () => {};

  private constructor(spawn: Spawn) {
    this.#worker = spawn((message) => this.#listener(message));
  }

  /** The script loads while the module is still on its way. */
  static async start(spawn: Spawn, module: Promise<WebAssembly.Module>): Promise<Runner> {
    const runner = new WorkerRunner(spawn);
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
    return this.#answer({ command, request }, (...report) => {
      clearTimeout(silence);
      onProgress(...report);
    }).finally(() => clearTimeout(silence));
  }

  stop(): void {
    this.#worker.terminate();
    this.#listener({ kind: 'crash', message: 'the worker stopped' });
  }

  #answer(message?: ToWorker, onProgress?: OnProgress): Promise<string> {
    return new Promise((resolve, reject) => {
      this.#listener = (answer) => {
        if (answer.kind === 'progress') onProgress?.(answer.fraction, answer.stage);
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
