import { strFromU8 } from 'fflate';
import type { ShardShift } from '../components/shard-shift.ts';
import { archivedFiles } from '../components/share/offline-copy.ts';
import { useInlineEngine } from '../engine/modules.ts';
import { keepAddressInStep } from './address.ts';

// The script of offline.html, which web/build/offline-page.ts puts together.

function dataUrl(path: RegExp, type: string): string {
  const [bytes = new Uint8Array()] = Object.values(archivedFiles(document, path));
  return `data:${type};base64,${btoa(strFromU8(bytes, true))}`;
}

useInlineEngine({
  wasmUrl: dataUrl(/\/full-[\w-]+\.wasm$/, 'application/wasm'),
  workerUrl: dataUrl(/\/full-worker-[\w-]+\.js$/, 'text/javascript'),
});

// The element starts its engine as soon as it is defined, so it is imported only now.
void import('../components/shard-shift.ts').then(() => {
  const element = document.querySelector('shard-shift') as ShardShift;
  if (!location.hash && element.dataset.saved)
    history.replaceState(null, '', element.dataset.saved);
  keepAddressInStep(element);
});
