import { messageOf } from '../errors.ts';
import { type Glue, type Instance, instantiate } from '../instance.ts';
import type { FromWorker, ToWorker } from './messages.ts';

const post = (message: FromWorker): void => postMessage(message);
const report = (fraction: number): void => post({ kind: 'progress', fraction });

/** Says `ready` once it listens, and again once it has its module. */
export function serve(glue: Glue): void {
  let instance: Instance;
  addEventListener('message', async ({ data }: MessageEvent<ToWorker>) => {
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
  addEventListener('messageerror', () => post({ kind: 'crash', message: 'a message was lost' }));
  post({ kind: 'ready' });
}
