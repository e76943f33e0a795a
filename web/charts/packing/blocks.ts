/** The rectangles of one strategy's step: their colours, their labels and their tips. */

import type { PackBlock, PackedStep } from '../../engine/types/pack.ts';
import type { Box } from '../chart.ts';
import {
  formatCompact,
  formatCount,
  formatDuration,
  formatInteger,
  formatLength,
} from '../format.ts';
import type { Axis } from '../kit/axes.ts';
import { centre, clamp, grow } from '../kit/geometry.ts';
import type { Sheet } from '../kit/sheet.ts';
import { textWidth } from '../kit/text.ts';
import { type Palette, tint } from '../theme.ts';

export type Fill = Exclude<PackBlock['kind'], 'documents'> | 'idle';

/** A document's shade deepens at each of these lengths. */
export const SHADE_EDGES = [2 ** 11, 2 ** 13, 2 ** 15];
const SHADE_STRENGTHS = [0.34, 0.52, 0.74, 1];
const LABEL_FONT = { size: 10 };

export function shadeFill(palette: Palette, shade: number): string {
  return tint(palette, palette.policy.adaptive, SHADE_STRENGTHS[shade]);
}

function shadeOf({ tokens, documents }: PackBlock): number {
  return SHADE_EDGES.filter((edge) => tokens > edge * documents).length;
}

/** Idle time has the colour of a pipeline's bubble, and traffic that of the axis that sends it. */
export function fillOf(palette: Palette, kind: Fill): string {
  return {
    padding: tint(palette, palette.muted, 0.22),
    traffic: tint(palette, palette.axis.cp, 0.8),
    idle: tint(palette, palette.axis.ep, 0.42),
    update: tint(palette, palette.axis.pp, 0.55),
  }[kind];
}

export type PlacedBlock = Box & { block: PackBlock };

export function placeBlocks({ blocks, rows }: PackedStep, plot: Box, x: Axis): PlacedBlock[] {
  const pitch = plot.height / rows;
  return blocks.map((block) => ({
    block,
    x: x.at(block.start_s),
    y: plot.y + block.row * pitch,
    width: x.at(block.end_s) - x.at(block.start_s),
    height: block.rows * pitch,
  }));
}

/** A hairline of paper parts the documents, wherever they are large enough to spare it. */
export function drawBlocks(sheet: Sheet, placed: readonly PlacedBlock[]): void {
  const { palette } = sheet;
  const shades = SHADE_STRENGTHS.map((_, shade) => shadeFill(palette, shade));
  const drawKind = (kind: PackBlock['kind'] & Fill): void => {
    const fill = fillOf(palette, kind);
    sheet.cells(placed.filter(({ block }) => block.kind === kind).map((box) => ({ ...box, fill })));
  };
  const documents = placed.filter(({ block }) => block.kind === 'documents');
  const hairline = (size: number): number => -clamp((size - 1.5) / 8, 0, 0.35);
  drawKind('padding');
  sheet.cells([
    ...documents.map((box) => ({ ...box, fill: palette.paper })),
    // Beside its padding, a short document would be too narrow to see.
    ...documents.map((box) => ({
      ...grow({ ...box, width: Math.max(box.width, 1) }, hairline(box.width), hairline(box.height)),
      fill: shades[shadeOf(box.block)],
    })),
  ]);
  drawKind('traffic');
  drawKind('update');
  for (const box of documents) {
    if (box.block.documents !== 1 || box.height < 12) continue;
    const label = shortLength(box.block.tokens);
    if (textWidth(label, LABEL_FONT) + 6 > box.width) continue;
    const fill = shadeOf(box.block) >= 2 ? palette.paper : palette.ink;
    sheet.text(label, { ...centre(box), anchor: 'middle' }, { ...LABEL_FONT, fill });
  }
}

/** Rounded to whole K (1,024 tokens) from 8K up. */
function shortLength(tokens: number): string {
  return formatLength(tokens < 2 ** 13 ? tokens : Math.round(tokens / 1024) * 1024);
}

export function describeBlock(block: PackBlock, { gpus_per_rank }: PackedStep): string[] {
  const { kind, documents, tokens, longest, ranks, start_s, end_s } = block;
  const ofDocuments =
    documents === 1
      ? `A document of ${formatCount(tokens, 'token')}`
      : `${formatInteger(documents)} documents: ${formatCompact(tokens)} tokens, the longest ${formatInteger(longest)}`;
  const name = {
    documents: ofDocuments,
    padding: 'Padding',
    traffic: 'Context-parallel traffic',
    update: 'The gradients’ exchange and the optimizer',
  }[kind];
  return [
    name,
    `${formatDuration(end_s - start_s)} on ${formatCount(ranks * gpus_per_rank, 'GPU')}`,
  ];
}
