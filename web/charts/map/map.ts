import { extent } from 'd3-array';
import type { Chart } from '../chart.ts';
import { formatCompact, formatCount, formatInteger, formatPercent } from '../format.ts';
import { logScale } from '../kit/scales.ts';
import { AXIS_LABELS, type Palette, palettes, rampColour } from '../theme.ts';
import { doublingSteps, largestDegreeSteps, type Measure, measureOf } from './colours.ts';
import { drawMap, withoutSpecks } from './drawing.ts';
import { allFound, bestLayouts, type Found, type MapPicture, merged } from './picture.ts';
import { commonest, extremes, layoutWords, lossWords, type Wording } from './words.ts';

const SHADES = 24;

function shade(palette: Palette, share: number): string {
  return rampColour(palette, Math.round(share * SHADES) / SHADES);
}

export const mapChart: Chart<MapPicture> = (picture, options) => {
  const { ties } = picture;
  const layouts = bestLayouts(withoutSpecks(picture));
  const { fill, key } = largestDegreeSteps(palettes[options.theme], layouts);
  return drawMap(picture, options, {
    title: 'The best layout, everywhere',
    fill: ({ best }) => fill(best),
    wording: layoutWords,
    region: layoutWords,
    mergesTies: true,
    keyTitle: 'The largest degree, dp aside',
    key,
    note: `${
      ties
        ? `Layouts that tie are drawn as one region: in each of its cells, a layout of the named degrees is within ${formatPercent(ties.tie_band)} of the best. A dot is an exception, where the GPUs or the batch divide another way.`
        : 'A border is a change of layout.'
    } dp takes the GPUs that the named degrees leave. Of equal degrees, the last named gives the colour.`,
    findings: `The largest regions: ${commonest(merged(picture), layoutWords)}.`,
  });
};

function measureMap(measure: Measure): Chart<MapPicture> {
  const replica = measure === 'replica';
  const name = replica ? 'GPUs per replica' : `${AXIS_LABELS[measure]} degree (${measure})`;
  const wording: Wording = ({ best }) => {
    const count = measureOf(best, measure);
    return replica ? formatCount(count, 'GPU') : `${measure} ${formatInteger(count)}`;
  };
  return (picture, options) => {
    const layouts = bestLayouts(picture);
    const { fill, key } = doublingSteps(palettes[options.theme], layouts, measure);
    return drawMap(picture, options, {
      title: `The best layout’s ${name}`,
      fill: ({ best }) => fill(best),
      wording,
      region: wording,
      halo: !replica,
      keyTitle: replica ? 'GPUs per replica: tp × pp × cp' : `The ${name}`,
      key,
      note: replica
        ? 'A replica is the GPUs that work on one micro-batch, and a border is a change in their number.'
        : `A border is a change in ${measure}.`,
      findings: `The commonest: ${commonest(picture, wording)}.`,
    });
  };
}

/** One figure of the best layout, on an ordered scale. */
export const measureMapCharts: Record<Measure, Chart<MapPicture>> = {
  tp: measureMap('tp'),
  pp: measureMap('pp'),
  cp: measureMap('cp'),
  ep: measureMap('ep'),
  replica: measureMap('replica'),
};

export const throughputMapChart: Chart<MapPicture> = (picture, options) => {
  const palette = palettes[options.theme];
  const rate = (found: Found): number => found.tokensPerSPerGpu;
  const [least = 1, most = 1] = extent(allFound(picture), rate);
  const share = logScale([least, most], [0, 1]);
  return drawMap(picture, options, {
    title: 'The best throughput, everywhere',
    fill: (found) => shade(palette, share(rate(found))),
    wording: (found) => `${formatCompact(rate(found))} a GPU`,
    region: () => '',
    keyTitle: 'Tokens/s for each GPU, log scale',
    key: [],
    ramp: [formatCompact(least), formatCompact(most)],
    note: 'Its colour is the throughput of its best layout.',
    findings: `Tokens/s for each GPU run ${extremes(picture, rate, formatCompact)}.`,
  });
};

export const lossMapChart: Chart<MapPicture> = (picture, options) => {
  const palette = palettes[options.theme];
  const held = picture.map.pinned_label ?? 'one layout';
  const lossOf = ({ loss = 1 }: Found): number | undefined => (loss < 1 ? loss : undefined);
  const losses = allFound(picture).map(lossOf);
  const most = Math.max(0.1, ...losses.map((loss) => loss ?? 0));
  const span = extremes(picture, lossOf, formatPercent);
  const stopped = formatCount(losses.filter((loss) => loss === undefined).length, 'cell');
  return drawMap(picture, options, {
    title: `The loss from holding ${held}`,
    fill: ({ loss = 1 }) => (loss < 1 ? shade(palette, loss / most) : palette.rule),
    wording: lossWords,
    region: (found) => (lossOf(found) === undefined ? lossWords(found) : ''),
    keyTitle: 'Throughput lost against the best layout',
    key: [{ label: 'it does not run', colour: palette.rule }],
    ramp: ['0%', formatPercent(most, 0)],
    note: 'The held layout’s dp, micro-batch and recompute follow the cell.',
    findings: span
      ? `Holding ${held} loses ${span}. It does not run in ${stopped} where another layout does.`
      : `Held, ${held} runs in none of them.`,
  });
};
