import { rollups } from 'd3-array';
import type { MapAxis, MapGrid } from '../../engine/types/map.ts';
import {
  formatCompact,
  formatCount,
  formatInteger,
  formatLength,
  formatNumber,
  formatPercent,
  formatTokens,
  plural,
} from '../format.ts';
import type { Table } from '../table.ts';
import {
  cellOfPhase,
  type Found,
  foundAt,
  type MapPicture,
  phaseResults,
  placeOf,
  searchedCells,
} from './picture.ts';

export const NOTHING_FITS = 'nothing fits';

/** What a map says of one result. */
export type Wording = (found: Found) => string;

export function worded(found: Found | undefined, wording: Wording): string {
  return found ? wording(found) : NOTHING_FITS;
}

export const layoutWords: Wording = ({ best }) => best.label;

export const lossWords: Wording = ({ loss = 1 }) =>
  loss < 1 ? `loses ${formatPercent(loss)}` : 'does not run';

export function formatAxisValue(axis: MapAxis, value: number): string {
  if (axis !== 'batch_tokens') return formatNumber(value);
  return value % 2 ** 18 === 0 ? formatLength(value) : formatCompact(value);
}

function cellName(grid: MapGrid, cell: number): string {
  const { seq, value } = placeOf(grid, cell);
  return `${formatTokens(seq)}; ${grid.axis_label}: ${formatAxisValue(grid.axis, value)}`;
}

/** A phase's length, and its other figure where the phases differ in it. */
export function phasePlace({ axis, path }: MapGrid, phase: number): string {
  const { seq, value } = path[phase];
  const moves = path.some((step) => step.value !== value);
  return `${formatLength(seq)}${moves ? ` / ${formatAxisValue(axis, value)}` : ''}`;
}

function resultLines(found: Found | undefined, held = 'the held layout'): string[] {
  if (!found) return [NOTHING_FITS];
  const { best, tokensPerS, tokensPerSPerGpu, loss } = found;
  return [
    loss === undefined ? best.label : `best: ${best.label}`,
    `${formatCompact(tokensPerS)} tokens/s, ${formatCompact(tokensPerSPerGpu)} a GPU`,
    ...(loss === undefined ? [] : [`${held} ${lossWords(found)}`]),
  ];
}

/** Where the cell is drawn in a region of other layouts than its best. */
function tieLines({ ties }: MapPicture, cell: number): string[] {
  const loss = ties?.loss[cell];
  if (!ties || !loss) return [];
  return [
    `ties with ${ties.regions[ties.region[cell]].label}, which is ${formatPercent(loss)} slower`,
  ];
}

export function describeCell(picture: MapPicture, cell: number, wording: Wording): string[] {
  const { grid, map, shown } = picture;
  const from = shown?.[cell] ?? cell;
  const found = foundAt(map, cell);
  const apart = phaseResults(picture).filter(
    (own) => cellOfPhase(grid, own.phase) === cell && own.found?.tokensPerS !== found?.tokensPerS,
  );
  return [
    cellName(grid, cell),
    ...(from === cell ? [] : [`not searched; it shows ${cellName(grid, from)}`]),
    ...resultLines(found, map.pinned_label && `held, ${map.pinned_label}`),
    ...tieLines(picture, cell),
    ...apart.map(
      (own) => `phase ${own.phase + 1}, with its own settings: ${worded(own.found, wording)}`,
    ),
  ];
}

/** Says so where some cells have not been searched. */
export function coarseNote(picture: MapPicture): string | undefined {
  const [searched, all] = [searchedCells(picture).length, picture.map.region.length];
  if (searched === all) return undefined;
  return `This map is coarse: ${formatInteger(searched)} of its ${formatCount(all, 'cell')} ${plural(searched, 'has', 'have')} been searched, and the rest copy a neighbour.`;
}

/** The opening of a summary. */
export function extentOfSearch(picture: MapPicture): string {
  const over = `sequence length and ${picture.grid.axis_label}`;
  const coarse = coarseNote(picture);
  const cells = picture.map.region.length;
  return coarse
    ? `${coarse} It is over ${over}.`
    : `A full search in ${plural(cells, '', 'each of ')}${formatCount(cells, 'cell')}, over ${over}.`;
}

/** The five wordings that most cells have, with their shares. */
export function commonest(picture: MapPicture, wording: Wording): string {
  const searched = searchedCells(picture);
  return rollups(
    searched,
    (cells) => cells.length / searched.length,
    (cell) => worded(foundAt(picture.map, cell), wording),
  )
    .sort((a, b) => b[1] - a[1])
    .slice(0, 5)
    .map(([words, share]) => `${words} (${formatPercent(share, 0)})`)
    .join(', ');
}

/** The cells with the least and the most of an amount, which a cell may lack. */
export function extremes(
  picture: MapPicture,
  amount: (found: Found) => number | undefined,
  format: (amount: number) => string,
): string | undefined {
  const ranked = searchedCells(picture)
    .flatMap((cell) => {
      const found = foundAt(picture.map, cell);
      const own = found && amount(found);
      return own === undefined ? [] : [{ cell, own }];
    })
    .sort((a, b) => a.own - b.own);
  if (ranked.length === 0) return undefined;
  const [least, most] = [ranked[0], ranked[ranked.length - 1]].map(
    ({ cell, own }) => `${format(own)} (${cellName(picture.grid, cell)})`,
  );
  return `from ${least} to ${most}`;
}

export function phasesSummary(picture: MapPicture, wording: Wording): string {
  const phases = phaseResults(picture).map(
    ({ phase, found }) => `${phasePlace(picture.grid, phase)}: ${worded(found, wording)}`,
  );
  return phases.length > 0 ? `Your phases: ${phases.join('; ')}.` : '';
}

export function tabulate(picture: MapPicture): Table {
  const { grid, map, ties } = picture;
  return {
    columns: [
      { label: 'Sequence length (tokens)', format: formatInteger },
      { label: grid.axis_label, format: formatNumber },
      { label: 'Best layout' },
      { label: 'Tokens/s', format: formatInteger },
      ...(map.pinned_loss ? [{ label: 'Lost by the held layout', format: formatPercent }] : []),
      ...(ties ? [{ label: 'Region of ties' }] : []),
    ],
    rows: searchedCells(picture).map((cell) => {
      const { seq, value } = placeOf(grid, cell);
      return [
        seq,
        value,
        worded(foundAt(map, cell), layoutWords),
        map.tokens_per_s[cell],
        ...(map.pinned_loss?.slice(cell, cell + 1) ?? []),
        ...(ties ? [ties.regions[ties.region[cell]]?.label ?? NOTHING_FITS] : []),
      ];
    }),
  };
}
