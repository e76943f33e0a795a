import type { ExportPhase } from './types/export.ts';

const grouped = (count: number | undefined): string => (count ?? 0).toLocaleString('en-US');

/** The launch's place in the run, in words. */
export function launchSpan(phase: ExportPhase): string {
  const nodes = `${grouped(phase.nodes)} ${phase.nodes === 1 ? 'node' : 'nodes'}`;
  return `steps ${grouped(phase.first_step)} to ${grouped(phase.last_step)}, on ${nodes} of ${phase.gpus_per_node} GPUs`;
}

/** The arguments for a shell, a flag to a line. None holds a quote. */
export function argumentLines({ args }: ExportPhase): string {
  return args
    .map((word) => (/^[\w.:-]+$/.test(word) ? word : `'${word}'`))
    .join(' ')
    .replace(/ (?=--|\S+:)/g, ' \\\n');
}

export function environmentLines({ env }: ExportPhase): string {
  return Object.entries(env)
    .map(([name, value]) => `export ${name}=${value}`)
    .join('\n');
}
