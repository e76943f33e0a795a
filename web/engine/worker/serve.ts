import type { OnProgress } from '../engine.ts';
import { messageOf } from '../errors.ts';
import { type Glue, type Instance, instantiate } from '../instance.ts';
import type { FromWorker, ToWorker } from './messages.ts';

/** A worker's end of the line to its runner. */
export interface Port {
  postMessage(message: FromWorker): void;
  addEventListener(
    type: 'message' | 'messageerror',
    listener: (event: MessageEvent<ToWorker>) => void,
  ): void;
}

/** Says `ready` once it listens, and again once it has its module. */
export function serve(glue: Glue, port: Port = globalThis): void {
  const post = (message: FromWorker): void => port.postMessage(message);
  const report: OnProgress = (fraction, stage) => post({ kind: 'progress', fraction, stage });
  let instance: Instance;
  port.addEventListener('message', async ({ data }) => {
    try {
      if ('command' in data) {
        report(0);
        post({ kind: 'reply', json: instance(data.command, data.request, report) });
      } else {
        instance = await instantiate(glue, data);
        post({ kind: 'ready' });
      }
    } catch (error) {
      post({ kind: 'crash', message: messageOf(error) });
    }
  });
  port.addEventListener('messageerror', () =>
    post({ kind: 'crash', message: 'a message was lost' }),
  );
  post({ kind: 'ready' });
}
