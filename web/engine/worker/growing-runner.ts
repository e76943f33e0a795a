import type { Runner } from './runner.ts';

/** How the small module answers a call that needs more: see cpp/bindings/core_stubs.cpp. */
export function asksForFullModule(reply: string): boolean {
  return reply.startsWith('{"error":{"field":"full_module"');
}

/** Runs on the small module until a call needs the full one, and from then on on that. */
export function growingRunner(small: Runner, startFull: () => Promise<Runner>): Runner {
  let runner = small;
  let isStopped = false;
  return {
    async run(command, request, onProgress) {
      const reply = await runner.run(command, request, onProgress);
      if (!asksForFullModule(reply)) return reply;
      runner.stop();
      runner = await startFull();
      if (!isStopped) return runner.run(command, request, onProgress);
      runner.stop();
      throw new Error('the worker stopped');
    },
    stop() {
      isStopped = true;
      runner.stop();
    },
  };
}
