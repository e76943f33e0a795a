import type { Table } from './table.ts';
import type { ThemeName } from './theme.ts';

export interface ChartOptions {
  /** In pixels. A chart chooses its own height. */
  width: number;
  theme: ThemeName;
  /** The page's, or linkedom's in Node. */
  document: Document;
  /** The index of the chosen target: a phase, a cell, a GPU. */
  selection?: number | undefined;
}

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** A part of a chart that can be pointed at, reached by the arrow keys, and chosen. */
export interface Target extends Box {
  /** What it shows, in words; the first line is its name. */
  lines: string[];
}

/** Made on demand, since a matrix has tens of thousands. */
export interface Targets {
  count: number;
  at(index: number): Target;
  /** The target under a point, if any. */
  find(point: Point): number | undefined;
  /** How far the index moves for the down arrow. */
  down: number;
  /** Keeps room for the tip under the chart, where pointing lights up parts that it would hide. */
  tipBelow?: boolean;
}

export interface Drawing {
  svg: SVGSVGElement;
  title: string;
  /** What the chart shows, for a reader who cannot see it. */
  summary: string;
  /** How to read the picture, wherever it is shown or saved. */
  note?: string | undefined;
  /** What a page already says beside every figure, and a saved picture must say for itself. */
  caveat?: string | undefined;
  table(): Table;
  targets?: Targets | undefined;
}

/** A pure function: the same report and options give the same SVG in Node and in a browser. */
export type Chart<Report> = (report: Report, options: ChartOptions) => Drawing;
