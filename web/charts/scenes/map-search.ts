import { range, sum } from 'd3-array';
import type { CallOptions, Engine, OnProgress } from '../../engine/engine.ts';
import type { MapGrid, MapReport, MapRequest } from '../../engine/types/map.ts';
import { type MapPicture, namedPhases } from '../map/picture.ts';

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
    const known = regions.findIndex(({ degrees }) =>
      Object.entries(degrees).every(
        ([axis, value]) => value === region.degrees[axis as keyof typeof degrees],
      ),
    );
    return known < 0 ? regions.push(region) - 1 : known;
  });
  const over = (old: readonly number[] = [], fresh: readonly number[]): number[] => {
    const merged = [...old];
    for (const cell of cells) merged[cell] = fresh[source(cell)];
    return merged;
  };
  return {
    ...(tile.pinned_label && { pinned_label: tile.pinned_label }),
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

/** Gives each block of the map the result of its corner. */
function spread(grid: MapGrid, coarse: MapReport): Pick<MapPicture, 'map' | 'shown'> {
  const columns = grid.seqs.length;
  const cells = range(columns * grid.values.length);
  const blockRow = (cell: number): number => Math.floor(cell / columns / COARSE);
  const blockColumn = (cell: number): number => Math.floor((cell % columns) / COARSE);
  const block = (cell: number): number =>
    blockRow(cell) * Math.ceil(columns / COARSE) + blockColumn(cell);
  const blank = { regions: [], region: [], tokens_per_s: [], tokens_per_s_per_gpu: [] };
  return {
    map: paste(blank, coarse, cells, block),
    shown: cells.map((cell) => (blockRow(cell) * columns + blockColumn(cell)) * COARSE),
  };
}

function refined(picture: MapPicture, band: MapReport, first: number): MapPicture {
  const end = first + band.region.length;
  return {
    ...picture,
    map: paste(picture.map, band, range(first, end), (cell) => cell - first),
    shown: picture.shown?.map((from, cell) => (cell >= first && cell < end ? cell : from)),
  };
}

/** A coarse map first, and then its rows in bands, which the engine shares among its workers. */
export async function searchMap(
  engine: Pick<Engine, 'call'>,
  { costModel, ...question }: MapQuestion,
  { signal, onDraft, onProgress }: CallOptions & { onDraft?(draft: MapPicture): void } = {},
): Promise<MapPicture> {
  const { scenario, axis } = question;
  const grid = await engine.call('map_grid', { scenario, axis }, { signal });
  const total = grid.seqs.length * grid.values.length;
  const cellsByBand = new Map<number, number>();
  const counting =
    (row: number): OnProgress =>
    (_, stage) => {
      if (!stage) return;
      const done = sum(cellsByBand.set(row, stage.done).values());
      onProgress?.(done / total, { ...stage, done, total });
    };
  const search = (
    tile: Pick<MapRequest, 'seqs' | 'values' | 'phases'>,
    onProgress?: OnProgress,
  ): Promise<MapReport> => engine.call('map', { ...question, ...tile }, { signal, onProgress });
  const sparse = (all: number[]): number[] => all.filter((_, index) => index % COARSE === 0);
  const coarse = search({
    seqs: sparse(grid.seqs),
    values: sparse(grid.values),
    phases: namedPhases(grid),
  });
  const firstRows = range(0, grid.values.length, ROWS_IN_A_BAND);
  let picture: MapPicture | undefined;
  let done = 0;
  const drafted = coarse.then((tile) => {
    picture = { grid, costModel, phases: tile.phases, ...spread(grid, tile) };
    onDraft?.(picture);
    return picture;
  });
  const bands = firstRows.map(async (row) => {
    const [draft, tile] = await Promise.all([
      drafted,
      search(
        { seqs: grid.seqs, values: grid.values.slice(row, row + ROWS_IN_A_BAND) },
        counting(row),
      ),
    ]);
    picture = refined(picture ?? draft, tile, row * grid.seqs.length);
    done += 1;
    // Drawing takes time from the search, so only every other band is shown.
    if (done % 2 === 0 && done < firstRows.length) onDraft?.(picture);
  });
  await Promise.all(bands);
  const whole = picture ?? (await drafted);
  // The teaching formula has no error, so none of its layouts tie.
  if (costModel === 'teaching') return whole;
  onDraft?.(whole);
  const { regions, region, tokens_per_s } = whole.map;
  const { seqs, values } = grid;
  const map = { regions, region, tokens_per_s };
  const ties = await engine.call('map_ties', { scenario, axis, seqs, values, map }, { signal });
  return { ...whole, ties };
}
