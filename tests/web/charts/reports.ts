// Made-up reports, fixed here so that a refit of the model moves no snapshot.

import { cellOfPhase, namedPhases } from '../../../web/charts/map/picture.ts';

export const HOSTILE =
  '=1+1 <img src=x onerror=alert(1)> & "more" \u0007 words that go on and on and on';

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);
const byAxis = (bytes: object) => ({ dp: 0, tp: 0, pp: 0, cp: 0, ep: 0, ...bytes });
const terms = (amounts: object) =>
  Object.entries(amounts).map(([name, amount]) => ({
    name,
    label: name.replace('_', ' '),
    axis: { tensor_parallel: 'tp', bubble: 'pp', gradient_reduce: 'dp' }[name],
    amount,
  }));

/** Teams double whenever 80 GiB would overflow. */
export function filling(gpus: number, firstSeq = 512): any {
  const filled = (seq: number, tp: number) => {
    const [state_gib, activations_gib] = [20 / tp, seq / 16 / tp];
    const required_memory_gib = state_gib + activations_gib;
    const label_parts = { dp: `dp ${gpus / tp}`, ...(tp > 1 && { tp: `tp ${tp}` }) };
    return {
      ...{ state_gib, activations_gib, other_gib: 0, required_memory_gib, label_parts },
      label: Object.values(label_parts).join(' · '),
      layout: { dp: gpus / tp, tp, pp: 1 },
      gpus_per_replica: tp,
      fits: required_memory_gib <= 80,
    };
  };
  const seqs = upTo(10).map((step) => firstSeq * 2 ** Math.floor(step / 2) * (step % 2 ? 1.5 : 1));
  const teams = seqs.map((seq) =>
    [1, 2, 4, 8, 16].find((tp) => tp <= gpus && filled(seq, tp).fits),
  );
  const points = seqs.map((seq, at) => {
    const tp = teams[at];
    return {
      seq,
      held: tp ? filled(seq, tp) : null,
      former: tp && tp > 1 ? filled(seq, tp / 2) : null,
      changes: at > 0 && tp !== teams[at - 1],
      text: `At ${seq} tokens.`,
    };
  });
  return { gpus, capacity_gib: 80, points };
}

export function explained(activations: number): any {
  return {
    label: 'dp 8 · tp 8',
    fits: activations < 64,
    capacity_gib: 80,
    terms: {
      time: terms({
        matmul: 4,
        attention: 1.2,
        tensor_parallel: 0.6,
        bubble: 0,
        gradient_reduce: 0.002,
      }),
      memory: terms({ weights: 2, optimizer: 11, activations }),
      overhead: terms({ runtime: 3 }),
    },
  };
}

export const compared: any = {
  results: [
    { label: 'dp 8 · tp 8', fits: true },
    { label: 'dp 32 · pp 2', fits: true },
  ],
  capacity_gib: 80,
  time_s: [
    { name: 'matmul', label: 'matrix products', amounts: [4, 3.6] },
    { name: 'tensor_parallel', label: 'tensor-parallel communication', amounts: [0.9, 0] },
    { name: 'bubble', label: 'the pipeline bubble', amounts: [0, 0.4] },
  ],
  memory_gib: [{ name: 'weights', label: 'weights', amounts: [2, 8] }],
};

/** A run of `phases` minutes, in which greedy changes layout in each. */
export function simulated(phases: number): any {
  const seconds = phases * 60;
  const lane = (
    policy: string,
    layoutAt: (phase: number) => number,
    lostShare: number,
    until = phases,
  ) => {
    const spans = upTo(until).flatMap((phase) => {
      const layout = layoutAt(phase);
      const stall = phase > 0 && layout !== layoutAt(phase - 1) ? 6 : 0;
      const [start_s, common] = [phase * 60, { layout, workload: phase, switches: 0 }];
      const run = {
        ...common,
        start_s: start_s + stall,
        end_s: start_s + 60,
        state: 'run',
        stall_share: 0,
        lost_work_s: 0,
      };
      return stall
        ? [
            {
              ...run,
              start_s,
              end_s: run.start_s,
              state: 'stall',
              stall_share: 1,
              lost_work_s: phase === 2 ? 4 : 0,
            },
            run,
          ]
        : [run];
    });
    const lost = [0, until * 60].map((at_seconds) => ({
      at_seconds,
      seconds: at_seconds * lostShare,
    }));
    const stop =
      until < phases
        ? { at_seconds: until * 60, reason: 'it is out of memory', cause: 'out of memory' }
        : null;
    const switches = spans.length - until;
    const totals = {
      label: policy,
      switches,
      completed: !stop,
      seconds,
      standing: `takes ${Math.round(lostShare * 100)}% longer`,
      behind_optimal: stop ? null : lostShare,
    };
    return { policy, spans, lost, stop, log: [], totals };
  };
  const late = (phase: number) => Number(phase >= phases / 2);
  const lanes = [
    lane('static_small', () => 0, 0, Math.ceil(phases / 2)),
    lane('static_robust', () => 1, 0.2),
    lane('greedy', (phase) => phase % 2, phases / 40),
    lane('hysteresis', late, 0.04),
    lane('payback', late, 0.02),
    lane('optimal', late, 0),
  ];
  return {
    cost_model: 'transformer',
    text: 'Payback ends 2% behind the optimum.',
    policies: Object.fromEntries(lanes.map(({ policy, totals }) => [policy, totals])),
    timeline: {
      seconds,
      lanes,
      layouts: [1, 8].map((tp) => ({
        layout: { dp: 64 / tp, tp, pp: 1 },
        label: `dp ${64 / tp} · tp ${tp}`,
        label_parts: { dp: `dp ${64 / tp}`, tp: `tp ${tp}` },
      })),
      workloads: upTo(phases).map((phase) => ({
        seq: 4096 * (phase + 1),
        gpus: phase === 2 ? 56 : 64,
        batch_tokens: 2 ** 22,
      })),
      workload: upTo(phases).map((phase) => ({
        start_s: phase * 60,
        end_s: phase * 60 + 60,
        workload: phase,
      })),
    },
  };
}

export function switchCurve(speedups: number[]): any {
  const gains = speedups[0] > 1;
  return {
    cost_model: 'teaching',
    points: speedups.map((speedup, index) => ({
      switch_seconds: 10 ** index,
      speedup,
      switches: speedup > 1 ? 2 : 0,
    })),
    break_even_switch_seconds: gains ? 700 : null,
    current: gains ? { switch_seconds: 10, speedup: speedups[1] } : null,
  };
}

/** Rings of `tp` neighbours, and rings across them. */
export function matrix(size: number, tp: number): any {
  const cells = upTo(size).flatMap((from) => [
    { from, to: from - (from % tp) + ((from + 1) % tp), axis: 'tp', bytes: 2 ** 34 },
    { from, to: (from + tp) % size, axis: 'dp', bytes: 2 ** 31 },
  ]);
  return {
    label: `dp ${size / tp} · tp ${tp}`,
    layout: { dp: size / tp, tp, pp: 1 },
    unit: 'gpu',
    gpus_per_cell: 1,
    size,
    cells_per_node: 8,
    cells: cells.filter(({ from, to }) => from !== to),
    bytes_by_axis: byAxis({ tp: size * 2 ** 34, dp: size * 2 ** 31 }),
    inter_node_bytes_by_axis: byAxis({ dp: size * 2 ** 30 }),
  };
}

function link(name: string, label: string, bytes_per_s: number, crossover_bytes: number) {
  const at = (message_bytes: number) => ({
    message_bytes,
    bytes_per_s: bytes_per_s / (1 + crossover_bytes / message_bytes),
  });
  return {
    link: name,
    label,
    bytes_per_s,
    crossover_bytes,
    at,
    curve: upTo(11).map((step) => at(1024 * 4 ** step)),
  };
}

const links = [
  link('in_node', 'inside a node', 3e11, 2 ** 20),
  link('inter_node', 'between nodes', 5e10, 2 ** 19),
];

export const crossover: any = {
  links,
  points: [
    { label: 'tensor all-gather', axis: 'tp', link: 'in_node', ...links[0].at(2 ** 23) },
    {
      label: 'gradient reduce',
      axis: 'dp',
      link: 'inter_node',
      latency_bound: true,
      ...links[1].at(2 ** 17),
    },
  ],
};

export function switched(received_bytes: number[], gpusBefore = 16): any {
  return {
    before: matrix(gpusBefore, 2),
    after: matrix(16, 4),
    received_bytes,
    text: 'Half the GPUs receive.',
  };
}

export function mapped(side: number, fits = true, phases = 2): any {
  const depth = upTo(side * side).map((cell) =>
    Math.floor((((cell % side) + Math.floor(cell / side) / 4) * 4) / side),
  );
  const region = depth.map((level) => (fits && level < 4 ? level : -1));
  const searched = (levels: number[]) => {
    const rates = levels.map((level) => (level < 0 ? 0 : 9000 / (1 + level)));
    return {
      regions: [
        { label: 'dp alone', degrees: { tp: 1, pp: 1 }, gpus_per_replica: 1 },
        { label: 'tp 4', degrees: { tp: 4, pp: 1 }, gpus_per_replica: 4 },
        { label: 'tp 8 · pp 2', degrees: { tp: 8, pp: 2 }, gpus_per_replica: 16 },
        { label: 'tp 8 · cp 32', degrees: { tp: 8, pp: 1, cp: 32 }, gpus_per_replica: 256 },
      ],
      region: levels,
      tokens_per_s: rates,
      tokens_per_s_per_gpu: rates,
      pinned_loss: levels.map((level) => [0.2, 0, 0.1][level] ?? 1),
      pinned_label: 'tp 4',
    };
  };
  const seqs = upTo(side).map((column) => 1024 * Math.round(2 ** ((column * 8) / side) + column));
  const values = upTo(side).map((row) => 8 * (row + 1));
  const path = upTo(phases).map((phase) => {
    const [column, row] = [Math.floor((phase * side) / phases), (side >> 2) + (phase >> 3)];
    return { column, row, seq: seqs[column], value: values[row] };
  });
  const grid: any = { axis: 'gpus', axis_label: 'GPUs', seqs, values, path };
  return {
    grid,
    map: searched(region),
    phases: searched(namedPhases(grid).map((phase) => region[cellOfPhase(grid, phase)!])),
  };
}

export function sized(labels: string[], sizes: number): any {
  const curves = labels.map((label, index) => {
    const points = upTo(sizes).map((step) => {
      const [gpus, gpu_hours] = [16 * 2 ** step, (9e4 + 600 * step ** 2) / (1 + index)];
      return { gpus, gpu_hours, days: gpu_hours / gpus / 24 };
    });
    const fewest_by_deadline = points.find(({ days }) => days <= 30) ?? null;
    return {
      label,
      points,
      fewest_that_fit: points[0] ?? null,
      fewest_by_deadline,
      text: `${label}: ${sizes} sizes fit.`,
    };
  });
  return { gpus: 64, deadline_days: 30, curves };
}

/** A rung for each of `longest`, which is 0 for one that never fits. */
export function laddered(longest: number[], seq = 8192): any {
  const rungs = ['Full', '8-bit state', 'Offload', 'LoRA', 'QLoRA'].map((label, index) => {
    const doublings = upTo(16).map((step) => 512 * 2 ** step);
    const lengths = [...doublings.filter((length) => length < longest[index]), longest[index]];
    const points = lengths.filter(Boolean).map((length) => ({
      seq: length,
      batch_tokens: Math.max(131_072, length),
      tokens_per_s: [2400, 2450, 1500, 3300, 3000][index] / (1 + length / 40_000),
      required_memory_gib: 20,
      label: 'dp 1',
      settings: index > 2 ? 'rank 16' : '',
    }));
    const longest_seq = longest[index] || null;
    return {
      label,
      own: index === 4,
      text: `It fits to ${longest_seq ?? 0}.`,
      longest_seq,
      points,
    };
  });
  return { seq, min_seq: 512, text: 'Some ways may fit.', notes: [], rungs };
}

export function placed(count: number, idle = 0): any {
  const used = count - idle;
  const gpus = upTo(count).map((rank) => ({
    rank,
    node: rank >> 3,
    idle: rank >= used,
    group: rank < used ? { tp: rank >> 2, dp: rank % 4 } : {},
    shard: `tensor slice ${(rank % 4) + 1} of 4`,
    weights_gib: 4,
    optimizer_gib: 6,
  }));
  const axes = [
    { axis: 'dp', ranks: used / 4, groups: 4, crosses_nodes: true },
    { axis: 'tp', ranks: 4, groups: used / 4, crosses_nodes: false },
  ];
  return {
    placement: {
      layout: count ? {} : null,
      label: `dp ${used / 4} · tp 4`,
      fits: true,
      total_gpus: count,
      gpus_per_node: 8,
      axes,
      gpus,
    },
  };
}

export function piped(pp: number): any {
  const half = 4 + pp - 1;
  const slot = (pass: string, micro_batch: number, start_s: number, seconds: number) => ({
    pass,
    micro_batch,
    chunk: 0,
    start_s,
    end_s: start_s + seconds,
  });
  const stages = upTo(pp).map((stage) => ({
    stage,
    layers: 8,
    in_flight: 4,
    slots: upTo(4).flatMap((batch) => [
      slot('forward', batch, stage + batch, 1),
      slot('backward', batch, half + 2 * (pp - 1 - stage + batch), 2),
    ]),
  }));
  return {
    pp,
    vpp: 1,
    schedule: '1f1b',
    micro_batches: 16,
    drawn_micro_batches: 4,
    drawn_seconds: 3 * half,
    bubble_share: 0.1,
    stages,
  };
}

export function scored(count: number): any {
  const errors = {
    runs: count,
    held_out_median_error: 0.04,
    held_out_p90_error: 0.1,
    median_error: 0.03,
  };
  const runs = upTo(count).map((index) => {
    const [measured_s, held_out_error] = [1.6 ** (index % 11), (((index * 5) % 9) - 4) / 25];
    const job = {
      model: `model ${index}`,
      source: ['first', 'second'][index % 2],
      kind: ['dense', 'experts'][index % 2],
      accelerator: 'h100',
      gpus: 64,
      seq: 8192,
      label: 'dp 64',
    };
    return { ...job, measured_s, held_out_error, held_out_s: measured_s * (1 + held_out_error) };
  });
  return {
    overall: errors,
    kinds: [
      ['dense', 'dense models'],
      ['experts', 'expert models (MoE)'],
    ].map(([name, label]) => ({
      name,
      label,
      sources: 1,
      typical_error: 0.03,
      held_out_typical_error: 0.04,
      ...errors,
    })),
    sources: ['first', 'second'].map((name) => ({ name, ...errors })),
    runs,
    worst: runs.slice(0, 2),
  };
}

export function calibrated(labels: string[]): any {
  const term = (label: string, factor: number, uncertainty_after: number) => ({
    label,
    factor,
    uncertainty_before: 0.2,
    uncertainty_after,
    exercised: factor !== 1,
  });
  return {
    error_before: 0.23,
    error_after: 0.01,
    runs: labels.map((label, index) => ({
      label,
      measured_s: 8.45 + index / 10,
      before_s: 6.5,
      after_s: 8.5,
    })),
    terms: labels.length ? [term('compute', 1.3, 0.03), term('links between nodes', 1, 0.2)] : [],
  };
}

/** A hybrid in which each fourth layer has attention, and takes three times as long. */
export function layered(count: number, pp: number, vpp: number): any {
  const block = (name: string) => ({ name, label: name.replaceAll('_', ' ') });
  const unit = 1 / (1.5 * count + 2);
  const layers = Array.from({ length: count }, (_, index) => {
    const [kind, chunk] = [Number(index % 4 === 3), Math.floor((index * pp * vpp) / count)];
    return { kind, chunk, stage: chunk % pp, time_share: unit * (1 + 2 * kind) };
  });
  const shares = Array.from({ length: pp }, (_, stage) => (stage === pp - 1 ? 2 * unit : 0));
  for (const { stage, time_share } of layers) shares[stage] += time_share;
  return {
    model: 'a hybrid',
    seq: 131_072,
    label: `dp 1 · pp ${pp}`,
    vpp,
    kinds: [
      { count: 0.75 * count, params: 2e8, window: 0, blocks: ['mamba2', 'experts'].map(block) },
      { count: 0.25 * count, params: 1e8, window: 4096, blocks: [block('attention')] },
    ],
    layers,
    output_time_share: 2 * unit,
    mtp_layers: 0,
    stage_time_shares: shares,
  };
}

/** A job that restarts at step 120, and slows at step 220. */
export function watched(readings: number): any {
  const points = Array.from({ length: readings }, (_, index) => {
    const warmsUp = index === 0 || index === 12;
    return {
      launch: index < 12 ? 1 : 2,
      step: 10 * index,
      step_time_s: warmsUp ? 90 : index < 22 ? 11 : 14,
      kind: warmsUp ? 'warm_up' : 'steady',
    };
  });
  const stretch = (first_step, last_step) => ({ first_step, last_step, predicted_s: 10 });
  const isWhole = readings > 22;
  return {
    text: isWhole ? 'Switch.' : 'The log has no steady step yet.',
    step: 10 * (readings - 1),
    points,
    stretches: isWhole ? [stretch(10, 110), stretch(130, 290)] : [],
    launches: [1, 2].map((number) => ({ number, label: HOSTILE, restart_seconds: 300 })),
    advice: isWhole ? { action: 'switch', predicted_step_time_s: 9 } : null,
    slowdown: isWhole ? { first_step: 220, text: 'A lasting slowdown.' } : null,
  };
}
