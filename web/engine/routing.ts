/** The commands of the small module, as `api::first_chart_commands()` lists them. */
export const coreCommands: readonly string[] = ['catalog', 'scenario', 'plan'];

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
