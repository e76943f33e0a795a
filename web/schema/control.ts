import type { Catalog } from '../engine/types/catalog.ts';
import { choice, either, list, name, number, object, type Schema, text, whole } from './kit.ts';

export const LONGEST_SECONDS = 1e10;

const stall = (description: string): Schema => number(0, 1e18, description);
const span = (description: string): Schema => number(1, LONGEST_SECONDS, description);
const seed = (description: string): Schema => whole(0, 2 ** 53, description);

export const switchCost = object('What a change of layout costs.', {
  method: choice(['fixed', 'restart', 'reshard'], 'A stated time, a checkpoint, or GPU to GPU.'),
  seconds: stall('fixed: the whole cost.'),
  startup_seconds: stall('restart: launching the job.'),
  storage_gb_per_s: number(1e-3, 1e6, 'The checkpoint store’s bandwidth, for the whole job.'),
  resharded_load_factor: number(1, 1000, 'restart: how much slower another layout loads.'),
  regroup_seconds: stall('reshard: forming the new process groups.'),
});

export const controller = object('The online policies that simulate runs.', {
  noise: number(0, 1, 'The relative standard deviation of a throughput estimate.'),
  seed: seed('The seed of the noise.'),
  interval_seconds: number(1e-3, LONGEST_SECONDS, 'The time between decisions.'),
  threshold: number(0, 100, 'hysteresis: the relative gain that counts.'),
  dwell_seconds: number(0, LONGEST_SECONDS, 'hysteresis: how long that gain must last.'),
});

export const price = object('What GPU time costs.', {
  per_gpu_hour: number(0, 1e9, 'The price of one GPU for an hour.'),
  currency: name('The currency’s sign or code.'),
});

function lengths({ limits }: Catalog): Schema {
  const length = (description: string): Schema => whole(1, limits.seq, description);
  return object('Lengths that vary by step. They stand in for phases.', {
    trace: either(
      'Your own lengths, in place of drawn ones.',
      list(length('Tokens.'), 1, limits.trace_rows, 'A length for each step.'),
      text('With repeats folded: "4096x20 812 8192x3".'),
    ),
    median: length('The median of the log-normal distribution.'),
    sigma: number(0, 10, 'The standard deviation of the logarithm.'),
    longest: length('The longest that is drawn.'),
    steps: whole(1, limits.trace_rows, 'Steps in the run.'),
    run_steps: number(1, limits.trace_rows, 'The mean number of steps for which a length holds.'),
    buckets: list(length('Tokens.'), 0, 64, 'A length is padded up to the next of these.'),
  });
}

function failures({ limits }: Catalog): Schema {
  const outage = object(
    'Nodes that are lost at one moment.',
    {
      at_seconds: span('When, from the start of the run.'),
      nodes: whole(1, limits.gpus, 'How many.'),
      down_seconds: span('How long they are away. Left out, they never return.'),
    },
    ['at_seconds'],
  );
  return object('Nodes that leave and return.', {
    per_node_day: number(0, 1000, 'Failures of one node in a day.'),
    repair_seconds: span('The mean time until a failed node returns.'),
    checkpoint_seconds: span('The time between checkpoints.'),
    events: list(outage, 0, 1000, 'Outages at stated times.'),
  });
}

export function workload(catalog: Catalog): Schema {
  return object('What moves in a run, besides its phases.', {
    seed: seed('The seed of drawn lengths and failures.'),
    batch_ramp: object(
      'The batch climbs in equal stages to the phase’s own.',
      {
        from_tokens: whole(1, catalog.limits.batch_tokens, 'The first batch.'),
        share: number(1e-9, 1, 'The share of the run that the ramp takes.'),
        stages: whole(1, 64, 'Stages in the ramp.'),
      },
      ['from_tokens'],
    ),
    lengths: lengths(catalog),
    failures: failures(catalog),
  });
}
