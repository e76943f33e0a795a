import { Worker } from 'node:worker_threads';
import { type Engine, readReply, writeRequest } from './engine.ts';
import { messageOf } from './errors.ts';
import { Lane } from './lane.ts';
import { engine as callingThread, fullModule } from './node-engine.ts';
import { type Spawn, WorkerRunner } from './worker/runner.ts';

const spawn: Spawn = (listener) => {
  const script = new URL('../../dist/node/worker.js', import.meta.url);
  // The program's own flags, such as --input-type, need not suit a worker.
  const worker = new Worker(script, { execArgv: [] });
  worker.on('message', (message) => {
    // A thread holds the process open only while it owes an answer.
    if (message.kind !== 'progress') worker.unref();
    listener(message);
  });
  worker.on('error', (error) => listener({ kind: 'crash', message: messageOf(error) }));
  return {
    postMessage(message) {
      worker.ref();
      worker.postMessage(message);
    },
    terminate: () => void worker.terminate(),
  };
};

const lane = new Lane({ base: 1, max: 3 }, () => WorkerRunner.start(spawn, fullModule()));

/** A call with a `signal` runs on a thread that can be stopped. Any other saves starting one. */
export const engine: Engine = {
  async call(command, request, options) {
    if (!options?.signal) return callingThread.call(command, request, options);
    return readReply(await lane.submit({ ...options, command, request: writeRequest(request) }));
  },
};
