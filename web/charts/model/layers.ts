import { groups, sum } from 'd3-array';
import type { LayerKind, LayersReport } from '../../engine/types/layers.ts';
import type { Box, Chart } from '../chart.ts';
import {
  formatCompact,
  formatCount,
  formatInteger,
  formatLength,
  formatPercent,
  formatTokens,
  sentences,
} from '../format.ts';
import { drawAxisTitle, drawRow, leftMargin, thin } from '../kit/axes.ts';
import { centre, clamp } from '../kit/geometry.ts';
import { drawKey, emptyDrawing } from '../kit/labels.ts';
import { Sheet } from '../kit/sheet.ts';
import { listTargets } from '../kit/targets.ts';
import { SMALL } from '../kit/text.ts';
import { type Palette, seriesColour, tint } from '../theme.ts';

const TITLE = 'The layers, and the stage that holds each';
const STRIP_HEIGHT = 36;
const SHARE_LABEL_WIDTH = 40;
const CHUNK_GAP = 4;

/** The blocks that are drawn, by their place in the palette's series. The rest are in the tips. */
const HUES: Record<string, number> = {
  attention: 1,
  latent_attention: 1,
  sparse_attention: 3,
  compressed_attention: 3,
  mamba2: 2,
  gated_delta_net: 2,
  kimi_delta_attention: 2,
  short_convolution: 2,
  mlp: 5,
  experts: 4,
};

interface Part {
  label: string;
  colour: string;
}

function blockLabel({ window }: LayerKind, { name, label }: LayerKind['blocks'][number]): string {
  return window > 0 && name.endsWith('attention') && HUES[name] === HUES.attention
    ? `${label} over ${formatLength(window)} tokens`
    : label;
}

function partsOf(palette: Palette, kind: LayerKind): Part[] {
  return kind.blocks
    .filter(({ name }) => name in HUES)
    .map((block) => {
      const label = blockLabel(kind, block);
      const strength = label === block.label ? 0.75 : 0.35;
      return { label, colour: tint(palette, seriesColour(palette, HUES[block.name]), strength) };
    });
}

function kindWords(kind: LayerKind): string {
  return kind.blocks.map((block) => blockLabel(kind, block)).join(' + ');
}

/** A layer's blocks, one under another. A wide one keeps a seam to its neighbour. */
function stacked(box: Box, parts: Part[]): (Box & { fill: string })[] {
  const height = box.height / parts.length;
  const width = box.width - (box.width > 2.5 ? 0.75 : 0);
  return parts.map(({ colour }, row) => ({
    x: box.x,
    y: box.y + row * height,
    width,
    height,
    fill: colour,
  }));
}

function drawStrip(sheet: Sheet, { layers }: LayersReport, left: number, top: number): Box[] {
  const width = (sheet.width - SHARE_LABEL_WIDTH - left) / layers.length;
  const boxes = layers.map((_, index) => ({
    x: left + index * width,
    y: top,
    width,
    height: STRIP_HEIGHT,
  }));
  const step = [1, 2, 4, 8, 16, 32, 64, 128].find((each) => each * width >= 28) ?? layers.length;
  const ticks = boxes.flatMap((box, index) =>
    (index + 1) % step === 0 ? [{ at: centre(box).x, label: formatInteger(index + 1) }] : [],
  );
  drawRow(sheet, ticks, top + STRIP_HEIGHT + 9, sheet.palette.muted);
  return boxes;
}

/** A row to a stage, in which a layer is as wide as it is slow. The last box is the output layer. */
function drawStages(
  sheet: Sheet,
  report: LayersReport,
  left: number,
  top: number,
  pitch: number,
): Box[] {
  const { layers, stage_time_shares: shares, vpp } = report;
  const gap = Math.min(CHUNK_GAP, 32 / vpp);
  const scale = (sheet.width - SHARE_LABEL_WIDTH - left - gap * (vpp - 1)) / Math.max(...shares);
  const filled = shares.map(() => 0);
  const output = {
    stage: shares.length - 1,
    chunk: shares.length * vpp - 1,
    time_share: report.output_time_share,
  };
  const boxes = [...layers, output].map(({ stage, chunk, time_share }) => {
    const x = left + filled[stage] * scale + gap * Math.floor(chunk / shares.length);
    filled[stage] += time_share;
    return { x, y: top + stage * pitch, width: time_share * scale, height: pitch * 0.82 };
  });
  const rows = shares.map((share, stage) => ({
    at: top + (stage + 0.41) * pitch,
    label: formatInteger(stage + 1),
    share,
  }));
  const style = { ...SMALL, fill: sheet.palette.muted };
  for (const { at: y, label, share } of thin(rows, () => 14)) {
    sheet.text(label, { x: left - 6, y, anchor: 'end' }, style);
    sheet.text(formatPercent(share), { x: sheet.width - 1, y, anchor: 'end' }, style);
  }
  return boxes;
}

function summarise({
  model,
  layers,
  kinds,
  label,
  stage_time_shares: shares,
}: LayersReport): string {
  const counts = groups(kinds, kindWords).map(
    ([words, same]) => `${formatInteger(sum(same, (kind) => kind.count))} of ${words}`,
  );
  const slowest = Math.max(...shares);
  return sentences(
    `${model} has ${formatCount(layers.length, 'layer')}: ${counts.join('; ')}.`,
    shares.length > 1 &&
      `Under ${label}, stage ${shares.indexOf(slowest) + 1} of ${shares.length} is the slowest, with ${formatPercent(slowest)} of the time.`,
  );
}

/** Its targets are the layers in order, and then the same on their stages. Null has no layers. */
export const layersChart: Chart<LayersReport | null> = (report, options) => {
  if (!report) return emptyDrawing(TITLE, 'The teaching formula has no layers.', options);
  const sheet = new Sheet(options);
  const { palette } = sheet;
  const { layers, kinds, seq, vpp, stage_time_shares: shares } = report;
  const left = leftMargin([{ at: 0, label: formatInteger(shares.length) }]);
  const parts = kinds.map((kind) => partsOf(palette, kind));
  const output = {
    label: report.mtp_layers > 0 ? 'output layer and MTP' : 'output layer',
    colour: tint(palette, palette.policy.static_robust, 0.5),
  };

  drawAxisTitle(sheet, 'Layers, in order', 8);
  const strip = drawStrip(sheet, report, left, 20);
  const stagesTop = 20 + STRIP_HEIGHT + 52;
  drawAxisTitle(
    sheet,
    `Stages, and their share of the time at ${formatTokens(seq)}`,
    stagesTop - 12,
  );
  const pitch = clamp(280 / shares.length, 3, 36);
  const staged = drawStages(sheet, report, left, stagesTop, pitch);
  sheet.cells([
    ...layers.flatMap(({ kind }, index) =>
      [strip, staged].flatMap((boxes) => stacked(boxes[index], parts[kind])),
    ),
    ...stacked(staged[layers.length], [output]),
  ]);

  const key = groups([...parts.flat(), output], ({ label }) => label).map(([, [first]]) => first);
  return {
    svg: sheet.render(drawKey(sheet, key, stagesTop + pitch * shares.length + 4)),
    title: TITLE,
    summary: summarise(report),
    note: sentences(
      'On a stage, a layer is as wide as its time on one GPU, before any exchange.',
      report.label === null && 'No layout is valid here, so one row stands for the whole model.',
      report.label !== null &&
        shares.length === 1 &&
        'This layout has no pipeline, so one stage holds them all.',
      vpp > 1 && `Each stage holds ${vpp} chunks of layers.`,
    ),
    table: () => ({
      columns: [
        { label: 'Layer', format: formatInteger },
        { label: 'Blocks' },
        { label: 'Parameters', format: formatInteger },
        { label: 'Stage', format: formatInteger },
        { label: 'Share of the time', format: formatPercent },
      ],
      rows: layers.map(({ kind, stage, time_share }, index) => [
        index + 1,
        kindWords(kinds[kind]),
        kinds[kind].params,
        stage + 1,
        time_share,
      ]),
    }),
    targets: listTargets([...strip, ...staged], (target) => {
      const time = (share: number): string => `${formatPercent(share)} of the time`;
      if (target === 2 * layers.length)
        return [`The ${output.label}`, time(report.output_time_share)];
      const index = target % layers.length;
      const { kind, stage, time_share } = layers[index];
      return [
        `Layer ${index + 1}, on stage ${stage + 1}`,
        kindWords(kinds[kind]),
        `${formatCompact(kinds[kind].params)} parameters, ${time(time_share)}`,
      ];
    }),
  };
};
