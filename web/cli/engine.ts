import type { Engine } from '../engine/engine.ts';
import { engine as threaded } from '../engine/node-threads.ts';
import { ProgressBar } from './progress-bar.ts';

/** The bar of the calls that are out. Those that overlap, as a map's do, share one. */
let bar: ProgressBar | undefined;
let callsOut = 0;

/** The process then dies of the signal, as it would have, so that a shell's loop stops too. */
function interrupt(): void {
  bar?.end();
  process.kill(process.pid, 'SIGINT');
}

/** The signal takes the call to another thread, which leaves this one free to draw. */
const watched: Engine = {
  async call(command, request, { signal = new AbortController().signal, ...options } = {}) {
    if (callsOut++ === 0) {
      bar = new ProgressBar(process.stderr);
      process.once('SIGINT', interrupt);
    }
    try {
      return await threaded.call(command, request, {
        ...options,
        signal,
        onProgress(fraction, stage) {
          bar?.report(fraction, stage);
          options.onProgress?.(fraction, stage);
        },
      });
    } finally {
      if (--callsOut === 0) {
        bar?.end();
        process.off('SIGINT', interrupt);
      }
    }
  },
};

/** The command's engine. It shows progress only to a person at a terminal. */
export const engine: Engine =
  process.stderr.isTTY && process.env.TERM !== 'dumb' ? watched : threaded;
