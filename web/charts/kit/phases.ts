import type { Workload } from '../../engine/types/plan.ts';
import type { CostModelName } from '../../engine/types/scenario.ts';
import type { Box } from '../chart.ts';
import { formatCount, formatInteger, formatLength, formatTokens } from '../format.ts';
import { BOTTOM_AXIS_HEIGHT, drawBottomAxis, type Frame } from './axes.ts';
import type { Sheet } from './sheet.ts';

/** The two charts of a plan are as tall as each other, so that they can stand side by side. */
export function planChartHeight(width: number): number {
  return width < 420 ? 280 : 300;
}

export function teachingCaveat(costModel: CostModelName): string | undefined {
  return costModel === 'teaching'
    ? 'Figures of the teaching formula, which predict no real job.'
    : undefined;
}

/** Why a chart of the plan has no phase to draw. */
export function whyNoPhaseRuns(phases: readonly Workload[]): string {
  if (phases.length === 0) return 'There is no phase to draw.';
  return phases.some((phase) => phase.gpus === 0)
    ? 'Every node is lost, so no phase completes.'
    : 'No layout fits any phase.';
}

export function describeWorkload({ seq, gpus }: Workload): string {
  return `${formatTokens(seq)} on ${formatCount(gpus, 'GPU')}`;
}

export function phaseName(phase: Workload, index: number): string {
  return `Phase ${index + 1}: ${describeWorkload(phase)}`;
}

export function varies<Row>(rows: readonly Row[], value: (row: Row) => unknown): boolean {
  return new Set(rows.map(value)).size > 1;
}

/** What tells the phases apart: their length, and where a length repeats, their GPUs or batch. */
function phaseLabels(phases: readonly Workload[]): {
  title: string;
  label(phase: Workload): string;
} {
  const repeats = new Set(phases.map((phase) => phase.seq)).size < phases.length;
  if (repeats && varies(phases, (phase) => phase.gpus)) {
    const label = ({ seq, gpus }: Workload): string =>
      `${formatLength(seq)} / ${formatInteger(gpus)}`;
    return { title: 'Sequence length (tokens) / GPUs, by phase', label };
  }
  if (repeats && varies(phases, (phase) => phase.batch_tokens)) {
    const label = (phase: Workload): string =>
      `${formatLength(phase.seq)} / ${formatLength(phase.batch_tokens)}`;
    return { title: 'Sequence length / batch (tokens), by phase', label };
  }
  return { title: 'Sequence length (tokens), by phase', label: ({ seq }) => formatLength(seq) };
}

/** Draws the axis of phases, with the chosen one shaded, and gives each phase's column. */
export function drawPhaseAxis(
  sheet: Sheet,
  frame: Frame,
  phases: readonly Workload[],
  selection: number | undefined,
): Box[] {
  const width = (frame.right - frame.left) / phases.length;
  const height = frame.bottom - frame.top + BOTTOM_AXIS_HEIGHT - 17;
  const columns = phases.map((_, index) => ({
    x: frame.left + index * width,
    y: frame.top,
    width,
    height,
  }));
  const chosen =
    phases.length > 1 && selection !== undefined ? columns.slice(selection, selection + 1) : [];
  sheet.boxes(chosen, { fill: sheet.palette.wash });
  const underline = chosen.map((column) => ({ ...column, y: column.y + height - 1, height: 1.5 }));
  sheet.boxes(underline, { fill: sheet.palette.muted });
  const { title, label } = phaseLabels(phases);
  const ticks = phases.map((phase, index) => ({
    at: frame.left + (index + 0.5) * width,
    label: label(phase),
  }));
  drawBottomAxis(sheet, frame, ticks, title);
  return columns;
}
