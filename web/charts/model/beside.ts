import type { PlanPhase, PlanReport } from '../../engine/types/plan.ts';
import type { Chart } from '../chart.ts';
import { formatCompact, formatInteger, formatSpeedup, formatTokens } from '../format.ts';
import {
  BOTTOM_AXIS_HEIGHT,
  drawAxisTitle,
  drawLeftAxis,
  drawRow,
  leftMargin,
  logAxis,
} from '../kit/axes.ts';
import { centre, runsOf } from '../kit/geometry.ts';
import { drawKey, emptyDrawing, seriesDot } from '../kit/labels.ts';
import { drawPhaseAxis, phaseName, planChartHeight, whyNoPhaseRuns } from '../kit/phases.ts';
import { Sheet } from '../kit/sheet.ts';
import { listTargets } from '../kit/targets.ts';
import { morphChart } from '../plan/morph.ts';
import { seriesColour } from '../theme.ts';

const TITLE = 'Throughput of the two models';

export interface ModelPlan {
  model: string;
  plan: PlanReport;
}

const rateOf = ({ adaptive }: PlanPhase): number | null =>
  adaptive.fits ? adaptive.tokens_per_s : null;

function phaseWords(phase: PlanPhase): string {
  const rate = rateOf(phase);
  return rate === null
    ? 'nothing fits'
    : `${formatCompact(rate)} tokens/s with ${phase.adaptive.label}`;
}

function summarise(both: ModelPlan[]): string {
  return both
    .map(({ model, plan: { phases } }) => {
      const ends = [...new Set([phases[0], phases[phases.length - 1]])];
      return `${model}: ${ends.map((phase) => `at ${formatTokens(phase.seq)}, ${phaseWords(phase)}`).join('; ')}.`;
    })
    .join(' ');
}

/** The layouts of one of the two. */
export const modelMorphChart: Chart<ModelPlan> = ({ model, plan }, options) => ({
  ...morphChart(plan, options),
  title: `Layouts of ${model}`,
});

/** Two models' plans for one run. Its targets are the phases. */
export const besideChart: Chart<ModelPlan[]> = (both, options) => {
  if (both.length < 2)
    return emptyDrawing(TITLE, 'Choose a model, and another to set beside it.', options);
  const { phases } = both[0].plan;
  const rates = both.map(({ plan }) => plan.phases.map(rateOf));
  const all = rates.flat().filter((rate) => rate !== null);
  if (all.length === 0) return emptyDrawing(TITLE, whyNoPhaseRuns(phases), options);
  const sheet = new Sheet(options);
  const { palette } = sheet;
  const height = planChartHeight(options.width);
  const [top, bottom] = [20, height - BOTTOM_AXIS_HEIGHT];
  const y = logAxis([Math.min(...all) / 1.5, Math.max(...all) * 1.5], [bottom, top + 24]);
  const frame = { left: leftMargin(y.ticks), right: options.width, top, bottom };
  const columns = drawPhaseAxis(sheet, frame, phases, options.selection);
  drawLeftAxis(sheet, frame, y.ticks, '');
  drawAxisTitle(sheet, 'Tokens/s, log scale', 8);

  const ratios = rates[0].map((rate, phase) =>
    rate && rates[1][phase] ? rate / rates[1][phase] : null,
  );
  const ticks = ratios.flatMap((ratio, phase) =>
    ratio ? [{ at: centre(columns[phase]).x, label: formatSpeedup(ratio) }] : [],
  );
  drawRow(sheet, ticks, top + 9, seriesColour(palette, 0));
  const key = both.map(({ model }, index) => {
    const [colour, dot] = [seriesColour(palette, index), seriesDot(palette, index, 3.5)];
    const points = rates[index].flatMap((rate, phase) =>
      rate ? [{ x: centre(columns[phase]).x, y: y.at(rate), phase }] : [],
    );
    for (const run of runsOf(points, (a, b) => b.phase === a.phase + 1))
      sheet.line(run, { stroke: colour, strokeWidth: 2 });
    sheet.dots(points, dot);
    return { label: model, colour, dot };
  });
  return {
    svg: sheet.render(drawKey(sheet, key, height)),
    title: TITLE,
    summary: summarise(both),
    note: `The row above is the speed of ${both[0].model} over that of ${both[1].model}.`,
    table: () => ({
      columns: [
        { label: 'Sequence length (tokens)', format: formatInteger },
        ...both.flatMap(({ model }) => [
          { label: `${model} (tokens/s)`, format: formatInteger },
          { label: `${model}, layout` },
        ]),
      ],
      rows: phases.map(({ seq }, phase) => [
        seq,
        ...both.flatMap(({ plan }, index) => [
          rates[index][phase],
          rates[index][phase] ? plan.phases[phase].adaptive.label : 'nothing fits',
        ]),
      ]),
    }),
    targets: listTargets(columns, (phase) => [
      phaseName(phases[phase], phase),
      ...both.map(({ model, plan }) => `${model}: ${phaseWords(plan.phases[phase])}`),
    ]),
  };
};
