/** The commands of the small module, as `api::first_chart_commands()` lists them. */
export const coreCommands: readonly string[] = ['catalog', 'scenario', 'plan'];

/**
 * The small module cannot plan `documents`. A request that only has the word, as in a name, is
 * served as well by the full one.
 */
export function fitsCore(command: string, request: string): boolean {
  return coreCommands.includes(command) && !(command === 'plan' && /"documents\\?"/.test(request));
}

/** These run on a pool of their own, so that no quick command waits behind one. */
export const longCommands: readonly string[] = [
  'accuracy',
  'calibrate',
  'control',
  'ladder',
  'map',
  'pack',
  'pack_curve',
  'map_ties',
  'memory_curve',
  'predict',
  'simulate',
  'sizing',
  'switch_curve',
  'watch',
];
