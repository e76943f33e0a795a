import type { MapGrid, MapRegion, MapReport, MapTies } from '../../engine/types/map.ts';
import type { CostModelName } from '../../engine/types/scenario.ts';

export interface MapPicture {
  grid: MapGrid;
  map: MapReport;
  costModel: CostModelName;
  /** A cell for each of `namedPhases`. */
  phases?: MapReport | undefined;
  /** There once every cell has been searched, where layouts can tie. */
  ties?: MapTies | undefined;
  /** For each cell, the one whose search it shows: another, while the map is coarse. */
  shown?: number[] | undefined;
}

/** The result of one search. */
export interface Found {
  best: MapRegion;
  tokensPerS: number;
  tokensPerSPerGpu: number;
  loss: number | undefined;
}

const MAX_NAMED_PHASES = 12;

/** The phases that a map has room to name: all of them, or some from first to last. */
export function namedPhases({ path }: MapGrid): number[] {
  const length = Math.min(path.length, MAX_NAMED_PHASES);
  const stride = (path.length - 1) / Math.max(1, length - 1);
  return Array.from({ length }, (_, index) => Math.round(index * stride));
}

/** Undefined where nothing fits. */
export function foundAt(map: MapReport, cell: number): Found | undefined {
  const best = map.regions[map.region[cell]];
  return (
    best && {
      best,
      tokensPerS: map.tokens_per_s[cell],
      tokensPerSPerGpu: map.tokens_per_s_per_gpu[cell],
      loss: map.pinned_loss?.[cell],
    }
  );
}

/** The map with each cell's region of ties in the place of its best layout. */
export function merged(picture: MapPicture): MapPicture {
  const { map, ties } = picture;
  return ties
    ? { ...picture, map: { ...map, regions: ties.regions, region: ties.region } }
    : picture;
}

export function phaseResults({
  grid,
  phases,
}: MapPicture): { phase: number; found: Found | undefined }[] {
  if (!phases) return [];
  return namedPhases(grid).map((phase, index) => ({ phase, found: foundAt(phases, index) }));
}

export function searchedCells({ map, shown }: MapPicture): number[] {
  return [...map.region.keys()].filter((cell) => !shown || shown[cell] === cell);
}

/** The results of the cells that have been searched, and where something fits. */
export function allFound(picture: MapPicture): Found[] {
  return searchedCells(picture).flatMap((cell) => foundAt(picture.map, cell) ?? []);
}

/** The distinct layouts that win in a searched cell. */
export function bestLayouts(picture: MapPicture): MapRegion[] {
  const { region, regions } = picture.map;
  const winners = new Set(searchedCells(picture).map((cell) => region[cell]));
  return regions.filter((_, index) => winners.has(index));
}

export function placeOf({ seqs, values }: MapGrid, cell: number): { seq: number; value: number } {
  return { seq: seqs[cell % seqs.length], value: values[Math.floor(cell / seqs.length)] };
}

export function cellOfPhase({ path, seqs }: MapGrid, phase: number): number | undefined {
  const step = path[phase];
  return step && step.row * seqs.length + step.column;
}
