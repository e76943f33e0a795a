import { range } from 'd3';
import type { MapPicture } from '../../charts/map.ts';
import type { Engine } from '../../engine/engine.ts';
import type { MapGrid, MapReport, MapRequest } from '../../engine/types/map.ts';
import type { Work } from './long-answer.ts';

export type MapQuestion = Pick<MapRequest, 'scenario' | 'axis' | 'pinned'> &
  Pick<MapPicture, 'costModel'>;

/** The first pass searches one cell in every block of this side. */
const COARSE = 4;
const ROWS_IN_A_BAND = 4;

/** Copies a searched tile over some rows of a map; `source` finds a cell's own in the tile. */
function paste(
  map: MapReport,
  tile: MapReport,
  cells: number[],
  source: (cell: number) => number,
): MapReport {
  const regions = [...map.regions];
  const renumbered = tile.regions.map((region) => {
    const known = regions.findIndex(({ label }) => label === region.label);
    return known < 0 ? regions.push(region) - 1 : known;
  });
  const over = (old: readonly number[] = [], fresh: readonly number[]): number[] => {
    const merged = [...old];
    for (const cell of cells) merged[cell] = fresh[source(cell)];
    return merged;
  };
  return {
    regions,
    region: over(
      map.region,
      tile.region.map((region) => renumbered[region] ?? -1),
    ),
    tokens_per_s: over(map.tokens_per_s, tile.tokens_per_s),
    tokens_per_s_per_gpu: over(map.tokens_per_s_per_gpu, tile.tokens_per_s_per_gpu),
    ...(tile.pinned_loss && { pinned_loss: over(map.pinned_loss, tile.pinned_loss) }),
  };
}

function spread({ seqs, values }: MapGrid, coarse: MapReport): MapReport {
  const across = Math.ceil(seqs.length / COARSE);
  const blank = { regions: [], region: [], tokens_per_s: [], tokens_per_s_per_gpu: [] };
  return paste(blank, coarse, range(seqs.length * values.length), (cell) => {
    const [row, column] = [Math.floor(cell / seqs.length), cell % seqs.length];
    return Math.floor(row / COARSE) * across + Math.floor(column / COARSE);
  });
}

/** A coarse map first, and then its rows in bands, which the engine shares among its workers. */
export async function searchMap(
  engine: Pick<Engine, 'call'>,
  { costModel, ...question }: MapQuestion,
  { signal, onDraft, onProgress }: Work<MapPicture>,
): Promise<MapPicture> {
  const { scenario, axis } = question;
  const grid = await engine.call('map_grid', { scenario, axis }, { signal });
  const search = (seqs: number[], values: number[]): Promise<MapReport> =>
    engine.call('map', { ...question, seqs, values }, { signal });
  const sparse = (all: number[]): number[] => all.filter((_, index) => index % COARSE === 0);
  const coarse = search(sparse(grid.seqs), sparse(grid.values));
  const firstRows = range(0, grid.values.length, ROWS_IN_A_BAND);
  let map: MapReport | undefined;
  let done = 0;
  const drafted = coarse.then((tile) => {
    map = spread(grid, tile);
    onDraft({ grid, map, costModel });
    return map;
  });
  const bands = firstRows.map(async (row) => {
    const [draft, tile] = await Promise.all([
      drafted,
      search(grid.seqs, grid.values.slice(row, row + ROWS_IN_A_BAND)),
    ]);
    const first = row * grid.seqs.length;
    map = paste(
      map ?? draft,
      tile,
      range(first, first + tile.region.length),
      (cell) => cell - first,
    );
    done += 1;
    onProgress(done / firstRows.length);
    // Drawing takes time from the search, so only every other band is shown.
    if (done % 2 === 0 && done < firstRows.length) onDraft({ grid, map, costModel });
  });
  await Promise.all(bands);
  return { grid, costModel, map: map ?? (await drafted) };
}
