import type { Command } from 'commander';
import { accuracy } from './accuracy.ts';
import { calibrate } from './calibrate.ts';
import { control } from './control.ts';
import { explain } from './explain.ts';
import { exportPlan } from './export.ts';
import { importFile } from './import.ts';
import { ladder } from './ladder.ts';
import { link } from './link.ts';
import { pack } from './pack.ts';
import { plan } from './plan.ts';
import { predict } from './predict.ts';
import { render } from './render.ts';
import { search } from './search.ts';
import { serve } from './serve.ts';
import { simulate } from './simulate.ts';
import { sizing } from './sizing.ts';
import { watch } from './watch.ts';

/** In the order of --help. */
export const commands: Command[] = [
  // Planning.
  plan,
  search,
  explain,
  pack,
  ladder,
  sizing,
  simulate,
  watch,
  // Measured runs.
  predict,
  calibrate,
  accuracy,
  control,
  // In and out.
  importFile,
  exportPlan,
  link,
  render,
  serve,
];
