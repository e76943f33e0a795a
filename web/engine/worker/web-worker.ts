import type { Spawn } from './runner.ts';

/** A worker cannot start from another origin, but one of this origin can import from there. */
function startWorker(scriptUrl: string): Worker {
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

export function webWorker(scriptUrl: string): Spawn {
  return (listener) => {
    const worker = startWorker(scriptUrl);
    worker.onmessage = ({ data }) => listener(data);
    worker.onerror = (event) => {
      event.preventDefault();
      listener({ kind: 'crash', message: event.message ?? 'the worker failed' });
    };
    return worker;
  };
}
