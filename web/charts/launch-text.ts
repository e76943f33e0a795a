import type { ExportPhase } from '../engine/types/export.ts';
import { formatInteger } from './format.ts';

/** The launch's place in the run, in words. */
export function launchSpan(phase: ExportPhase): string {
  const nodes = `${formatInteger(phase.nodes)} ${phase.nodes === 1 ? 'node' : 'nodes'}`;
  return `steps ${formatInteger(phase.first_step)} to ${formatInteger(phase.last_step)}, on ${nodes} of ${phase.gpus_per_node} GPUs`;
}

/** The arguments for a shell. None holds a quote. */
export function argumentLine({ args }: ExportPhase): string {
  return args.map((word) => (/^[\w.:-]+$/.test(word) ? word : `'${word}'`)).join(' ');
}
