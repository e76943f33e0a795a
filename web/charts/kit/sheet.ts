import { dot, line, type Markish, plot, rect, text } from '@observablehq/plot';
import { groups, pairs } from 'd3';
import type { Box, ChartOptions, Point } from '../chart.ts';
import { FONT_FAMILY, type Palette, palettes } from '../theme.ts';
import { around, contains, crosses, grow, overlaps, type Segment, snap } from './geometry.ts';
import { FONT_SIZE, type Font, lineHeight, textWidth, wrap } from './text.ts';

export const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';

export interface Paint {
  fill?: string;
  fillOpacity?: number;
  stroke?: string;
  strokeWidth?: number;
  strokeOpacity?: number;
  strokeDasharray?: string;
  /** The radius of a dot, or of a box's corners. */
  r?: number;
}

export interface DotPaint extends Paint {
  r: number;
  symbol?: 'circle' | 'times' | 'square' | 'triangle' | 'diamond';
}

export interface TextStyle extends Font {
  fill?: string;
  /** An outline in the paper's colour, for text over lines or cells. */
  halo?: boolean;
}

/** Where a label goes; `y` is its middle. */
export interface Spot extends Point {
  anchor?: 'start' | 'middle' | 'end';
}

type Label = Spot & TextStyle & { words: string };

const ANCHOR_SHARE = { start: 0, middle: 0.5, end: 1 };
const AT = { x: (point: Point) => snap(point.x), y: (point: Point) => snap(point.y) };

function labelBox(words: string, { x, y, anchor = 'start' }: Spot, font: Font): Box {
  const width = textWidth(words, font);
  const height = 1.2 * (font.size ?? FONT_SIZE);
  return { x: x - width * ANCHOR_SHARE[anchor], y: y - height / 2, width, height };
}

/**
 * Collects Plot's marks in pixels, and remembers what is where. Plot cannot tell whether two labels
 * collide; a sheet can, so a direct label takes the first free spot or is left out.
 */
export class Sheet {
  readonly palette: Palette;
  readonly width: number;
  readonly #document: Document;
  readonly #marks: Markish[] = [];
  readonly #labels: Label[] = [];
  readonly #taken: Box[] = [];
  readonly #strokes: Segment[] = [];

  constructor({ width, theme, document }: ChartOptions) {
    this.palette = palettes[theme];
    this.width = width;
    this.#document = document;
  }

  boxes(boxes: readonly (Box & { fill?: string })[], paint: Paint = {}): void {
    if (boxes.length === 0) return;
    type Filled = (typeof boxes)[number];
    this.#marks.push(
      rect(boxes, {
        x1: AT.x,
        y1: AT.y,
        x2: (box: Filled) => snap(box.x + box.width),
        y2: (box: Filled) => snap(box.y + box.height),
        fill: (box: Filled) => box.fill ?? 'none',
        ...paint,
      }),
    );
  }

  /** Boxes by the thousand: one path to a colour, in place of one element to a box. */
  cells(cells: readonly (Box & { fill: string })[]): void {
    for (const [fill, same] of groups(cells, (cell) => cell.fill)) {
      const outline = same.map(({ x, y, width, height }) => {
        const [left, top] = [snap(x), snap(y)];
        return `M${left},${top}H${snap(x + width)}V${snap(y + height)}H${left}Z`;
      });
      this.#path(outline, { fill });
    }
  }

  #path(outline: string[], paint: Paint): void {
    this.#marks.push(() => {
      const path = this.#document.createElementNS(SVG_NAMESPACE, 'path');
      for (const [name, value] of Object.entries({ ...paint, d: outline.join('') })) {
        path.setAttribute(
          name.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`),
          String(value),
        );
      }
      return path;
    });
  }

  /** A line that labels keep off. */
  line(points: readonly Point[], paint: Paint): void {
    if (points.length < 2) return;
    this.#marks.push(line(points, { ...AT, ...paint }));
    this.#strokes.push(...pairs(points));
  }

  polygon(points: readonly Point[], paint: Paint): void {
    this.#marks.push(line(points, { ...AT, curve: 'linear-closed', stroke: 'none', ...paint }));
  }

  /** Grid lines, ticks and borders, which labels may cross. */
  rules(segments: readonly Segment[], paint: Paint): void {
    if (segments.length === 0) return;
    const outline = segments.map(
      ([from, to]) => `M${AT.x(from)},${AT.y(from)} ${AT.x(to)},${AT.y(to)}`,
    );
    this.#path(outline, paint);
  }

  dots(points: readonly Point[], paint: DotPaint): void {
    if (points.length === 0) return;
    this.#marks.push(dot(points, { ...AT, ...paint }));
    for (const point of points) this.reserve(around(point, paint.r));
  }

  /** Keeps labels out of a box. */
  reserve(box: Box): void {
    this.#taken.push(box);
  }

  /** A label whose room the chart has already set aside. */
  text(words: string, spot: Spot, style: TextStyle = {}): Box {
    // Some glyphs reach left of their origin, which at the sheet's edge would clip them.
    const at = { ...spot, x: Math.max(1, spot.x) };
    const box = labelBox(words, at, style);
    // Plot would start a second line at a line break.
    this.#labels.push({ ...style, ...at, words: words.replace(/\s/g, ' ') });
    this.reserve(box);
    return box;
  }

  isFree(box: Box): boolean {
    const padded = grow(box, 2, 0);
    return (
      contains({ x: 0, y: 0, width: this.width, height: Number.POSITIVE_INFINITY }, box) &&
      !this.#taken.some((taken) => overlaps(taken, padded)) &&
      !this.#strokes.some((stroke) => crosses(stroke, padded))
    );
  }

  /** Puts a label at the first of `spots` that is free and, if given, inside `within`. */
  place(
    words: string,
    spots: readonly Spot[],
    style: TextStyle = {},
    within?: Box,
  ): Spot | undefined {
    const spot = spots.find((candidate) => {
      const box = labelBox(words, candidate, style);
      return (!within || contains(within, box)) && this.isFree(box);
    });
    if (spot) this.text(words, spot, style);
    return spot;
  }

  /** Wraps text to `width`, from `top` down, and gives the y below it. */
  paragraph(words: string, top: Spot, width: number, style: TextStyle = {}): number {
    const step = lineHeight(style);
    const lines = wrap(words, width, style);
    lines.forEach((row, index) => {
      this.text(row, { ...top, y: top.y + (index + 0.5) * step }, style);
    });
    return top.y + lines.length * step;
  }

  #textMarks(): Markish[] {
    const { ink, paper } = this.palette;
    const alike = groups(this.#labels, (label) =>
      [label.anchor, label.size, label.bold, label.halo, label.fill].join(),
    );
    return alike.map(([, labels]) => {
      const { anchor = 'start', size, bold, halo, fill = ink } = labels[0] as Label;
      return text(labels, {
        ...AT,
        text: 'words',
        textAnchor: anchor,
        fill,
        ...(size && { fontSize: size }),
        ...(bold && { fontWeight: 700 }),
        ...(halo && { stroke: paper, strokeWidth: 3 }),
      });
    });
  }

  render(height: number): SVGSVGElement {
    const pixels = { type: 'identity' } as const;
    const svg = plot({
      document: this.#document,
      width: this.width,
      height: Math.ceil(height),
      margin: 0,
      axis: null,
      x: pixels,
      y: pixels,
      marks: [...this.#marks, ...this.#textMarks()],
    }) as SVGSVGElement;
    // A strict content security policy refuses Plot's style element.
    svg.querySelector('style')?.remove();
    svg.removeAttribute('class');
    svg.setAttribute('font-family', FONT_FAMILY);
    svg.setAttribute('font-size', String(FONT_SIZE));
    // Hinting would round each glyph to whole pixels, and a label would outgrow its measure.
    svg.setAttribute('text-rendering', 'geometricPrecision');
    for (const mark of Array.from(svg.children)) {
      // Plot shifts marks by half a pixel on some screens only, and names them for no reader's good.
      mark.removeAttribute('transform');
      mark.removeAttribute('aria-label');
    }
    return svg;
  }
}
