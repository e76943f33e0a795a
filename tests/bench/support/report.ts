/** Prints a measured figure beside its target. A miss makes the benchmark exit with 1. */
export function report(name, value, { atMost = undefined, atLeast = undefined } = {}) {
  const shown = (figure) => String(Number(figure.toPrecision(4)));
  const missed = value > atMost || value < atLeast || Number.isNaN(value);
  const target = [
    atMost === undefined ? '' : `at most ${shown(atMost)}`,
    atLeast === undefined ? '' : `at least ${shown(atLeast)}`,
    missed ? '  MISSED' : '',
  ].join('');
  console.log(`  ${name.padEnd(44)} ${shown(value).padStart(9)}  ${target}`.trimEnd());
  if (missed) process.exitCode = 1;
}
