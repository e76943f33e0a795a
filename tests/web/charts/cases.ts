import type { Chart } from '../../../web/charts/chart.ts';
import { fillingChart } from '../../../web/charts/filling/filling.ts';
import { ladderChart } from '../../../web/charts/ladder/ladder.ts';
import {
  lossMapChart,
  mapChart,
  measureMapCharts,
  throughputMapChart,
} from '../../../web/charts/map/map.ts';
import { degreePanelsChart } from '../../../web/charts/map/panels.ts';
import { besideChart } from '../../../web/charts/model/beside.ts';
import { layersChart } from '../../../web/charts/model/layers.ts';
import { clusterChart } from '../../../web/charts/network/cluster.ts';
import { crossoverChart } from '../../../web/charts/network/crossover.ts';
import {
  movedBytesChart,
  trafficAfterChart,
  trafficChart,
} from '../../../web/charts/network/traffic.ts';
import { packingGainChart } from '../../../web/charts/packing/gain.ts';
import { packingChart } from '../../../web/charts/packing/packing.ts';
import { breakevenChart } from '../../../web/charts/plan/breakeven.ts';
import { morphChart } from '../../../web/charts/plan/morph.ts';
import { throughputChart } from '../../../web/charts/plan/throughput.ts';
import { accuracyChart, errorsChart } from '../../../web/charts/runs/accuracy.ts';
import { calibratedTermsChart, calibrationChart } from '../../../web/charts/runs/calibration.ts';
import { loggedStepsChart } from '../../../web/charts/runs/logged-steps.ts';
import { sizingChart } from '../../../web/charts/sizing/sizing.ts';
import { pipelineChart } from '../../../web/charts/step/pipeline.ts';
import { memoryChart, timeChart } from '../../../web/charts/step/terms.ts';
import { timelineChart } from '../../../web/charts/timeline/timeline.ts';
import { gainCurve, packed } from './packing-reports.ts';
import { plans } from './plans.ts';
import * as made from './reports.ts';

const terms = {
  usual: made.explained(40),
  'two compared': made.compared,
  'out of memory': made.explained(900),
  empty: { ...made.explained(0), terms: { time: [], memory: [], overhead: [] } },
};
const maps = {
  usual: made.mapped(8),
  fine: made.mapped(32),
  '50 phases': made.mapped(32, true, 50),
  'one cell': made.mapped(1),
  'nothing fits': made.mapped(4, false),
};
const scores = { usual: made.scored(12), 'one run': made.scored(1), empty: made.scored(0) };
const calibrations = {
  usual: made.calibrated(['dp 64 at 8K', 'dp 8 · tp 8 at 32K']),
  '50 runs': made.calibrated(Array(50).fill(made.HOSTILE)),
  empty: made.calibrated([]),
};

/** Every chart, and the states that it must draw. */
const states: Record<string, [Chart<any>, Record<string, unknown>]> = {
  throughput: [throughputChart, plans],
  morph: [morphChart, plans],
  filling: [fillingChart, { usual: made.filling(64), 'nothing fits': made.filling(1, 4096) }],
  time: [timeChart, terms],
  memory: [memoryChart, terms],
  timeline: [
    timelineChart,
    {
      usual: made.simulated(4),
      'single phase': made.simulated(1),
      '50 phases': made.simulated(50),
      'nothing fits': made.simulated(0),
    },
  ],
  breakeven: [
    breakevenChart,
    {
      usual: made.switchCurve([2.6, 2.5, 1.8, 1, 1]),
      'a cliff': {
        ...made.switchCurve([2.6, 2.5, 2.4, 1, 1]),
        break_even_note: 'A stall may not fill a whole phase.',
      },
      'single phase': made.switchCurve([1, 1, 1]),
      'nothing fits': made.switchCurve([]),
    },
  ],
  traffic: [
    trafficChart,
    {
      usual: { matrix: made.matrix(16, 4) },
      '256 GPUs': { matrix: made.matrix(256, 8) },
      'one GPU': { matrix: made.matrix(1, 1) },
      'out of memory': { matrix: made.matrix(8, 4), fits: false },
      'nothing fits': { matrix: null },
    },
  ],
  'traffic after': [
    trafficAfterChart,
    {
      usual: made.switched([]),
      'a node lost': made.switched([], 24),
      '16 of 256 left': made.switched([], 256),
    },
  ],
  'moved bytes': [
    movedBytesChart,
    {
      usual: made.switched([...Array(8).fill(0), ...Array(8).fill(3e9)]),
      empty: made.switched(Array(16).fill(0)),
    },
  ],
  crossover: [
    crossoverChart,
    {
      usual: { crossover: made.crossover },
      'one GPU': { crossover: { ...made.crossover, points: [] } },
      'nothing fits': { crossover: null },
    },
  ],
  map: [mapChart, maps],
  'throughput map': [throughputMapChart, maps],
  'loss map': [lossMapChart, maps],
  'tp map': [measureMapCharts.tp, maps],
  'replica map': [measureMapCharts.replica, maps],
  degrees: [degreePanelsChart, maps],
  ladder: [
    ladderChart,
    {
      usual: made.laddered([0, 0, 24_576, 9216, 34_816]),
      'one length': made.laddered([0, 0, 0, 0, 512], 131_072),
      crowded: made.laddered([2 ** 20, 2 ** 20, 2 ** 24, 2 ** 21, 2 ** 21], 512),
      'nothing fits': made.laddered([0, 0, 0, 0, 0]),
    },
  ],
  packing: [
    packingChart,
    {
      usual: packed(8, 3),
      'one GPU': packed(1, 4),
      'no dynamic': packed(4, 2, ['padded', 'packed', 'balanced']),
      'nothing fits': packed(8, 3, []),
    },
  ],
  'packing gain': [
    packingGainChart,
    {
      usual: gainCurve([1, 1.01, 1.2, 1.4, 1.1, 0.96]),
      'with gaps': gainCurve([1.1, null, 1.3, 1.2, null]),
      'no dynamic': gainCurve([null, null]),
    },
  ],
  sizing: [
    sizingChart,
    {
      usual: made.sized(['H100', 'B200'], 6),
      'one size': made.sized([made.HOSTILE], 1),
      crowded: made.sized([...'ABCDEF'], 11),
      'nothing fits': made.sized(['H100'], 0),
    },
  ],
  cluster: [
    clusterChart,
    { usual: made.placed(24, 8), '512 GPUs': made.placed(512), 'nothing fits': made.placed(0) },
  ],
  pipeline: [
    pipelineChart,
    {
      usual: made.piped(3),
      'one stage': made.piped(1),
      deep: made.piped(32),
      empty: made.piped(0),
    },
  ],
  layers: [
    layersChart,
    { usual: made.layered(16, 2, 2), deep: made.layered(124, 31, 1), empty: null },
  ],
  beside: [
    besideChart,
    {
      usual: [
        { model: 'a hybrid', plan: plans['last phase does not fit'] },
        { model: made.HOSTILE, plan: { phases: plans.teaching.phases.slice(0, 3) } },
      ],
      empty: [],
    },
  ],
  watch: [
    loggedStepsChart,
    { usual: made.watched(30), 'one step': made.watched(1), empty: made.watched(0) },
  ],
  accuracy: [accuracyChart, scores],
  errors: [errorsChart, scores],
  calibration: [calibrationChart, calibrations],
  'calibrated terms': [calibratedTermsChart, calibrations],
};

export const cases = Object.entries(states).flatMap(([name, [chart, reports]]) =>
  Object.entries(reports).map(([state, report]) => ({ name, state, chart, report })),
);
