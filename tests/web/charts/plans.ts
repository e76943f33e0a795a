// Made-up plans, fixed here so that a refit of the model moves no snapshot.

export function result(layout: any, tokens_per_s: number): any {
  const label = layout ? `dp ${layout.dp} · tp ${layout.tp} · pp ${layout.pp}` : 'no layout';
  return { layout, label, fits: tokens_per_s > 0, tokens_per_s };
}

const SMALL = { dp: 64, tp: 1, pp: 1 };
const ROBUST = { dp: 4, tp: 8, pp: 2 };

function phase(seq: number, layout: any, adaptive: number, small: number, robust: number) {
  return {
    seq,
    gpus: 64,
    batch_tokens: 2 ** 22,
    adaptive: result(layout, adaptive),
    static_small: result(SMALL, small),
    static_robust: result(ROBUST, robust),
    gain: adaptive && robust ? adaptive / robust : null,
  };
}

function plan(phases: any[], cost_model = 'transformer'): any {
  return { cost_model, gpus_per_node: 8, baseline: 'best', phases };
}

const teaching = [
  phase(512, SMALL, 4047579, 4047579, 253737),
  phase(1024, { dp: 32, tp: 2, pp: 1 }, 4048247, 0, 505941),
  phase(2048, { dp: 32, tp: 2, pp: 1 }, 8068620, 0, 1005802),
  phase(4096, { dp: 16, tp: 4, pp: 1 }, 8016063, 0, 1987720),
  phase(8192, { dp: 8, tp: 8, pp: 1 }, 7912975, 0, 3883227),
  phase(16384, ROBUST, 7422129, 0, 7422129),
];

const fifty = Array.from({ length: 50 }, (_, index) => {
  const [tp, cp] = [2 ** Math.min(3, index >> 3), 2 ** Math.max(0, (index >> 3) - 3)];
  const rate = 7e5 / (1 + index / 4);
  const layout = { dp: 64 / tp / cp, tp, cp, pp: 1, zero: index < 20 ? 1 : 3 };
  return phase(4096 * (index + 1), layout, rate, index < 8 ? rate : 0, rate * (0.6 + index / 125));
});

export const plans = {
  teaching: plan(teaching, 'teaching'),
  empty: plan([]),
  'single phase': plan(teaching.slice(0, 1)),
  '50 phases': plan(fifty),
  'last phase does not fit': plan([
    phase(4096, SMALL, 7e5, 7e5, 0),
    phase(32768, { dp: 8, tp: 2, pp: 2, cp: 1, ep: 8, idle_gpus: 32 }, 4e5, 0, 0),
    phase(2 ** 24, ROBUST, 0, 0, 0),
  ]),
  'nothing fits': plan([phase(2 ** 23, ROBUST, 0, 0, 0), phase(2 ** 24, null, 0, 0, 0)]),
};
