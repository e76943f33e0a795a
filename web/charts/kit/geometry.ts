import type { Box, Point } from '../chart.ts';

export type Segment = readonly [Point, Point];

/** A tenth of a pixel is all that shows, and keeps saved files small. */
export function snap(pixels: number): number {
  return Math.round(pixels * 10) / 10;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

// Hairlines sit on half pixels, where they stay sharp.
export function horizontal(y: number, left: number, right: number): Segment {
  const sharp = Math.floor(y) + 0.5;
  return [
    { x: left, y: sharp },
    { x: right, y: sharp },
  ];
}

export function vertical(x: number, top: number, bottom: number): Segment {
  const sharp = Math.floor(x) + 0.5;
  return [
    { x: sharp, y: top },
    { x: sharp, y: bottom },
  ];
}

export function around({ x, y }: Point, radius: number): Box {
  return { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
}

export function grow({ x, y, width, height }: Box, across: number, down = across): Box {
  return { x: x - across, y: y - down, width: width + 2 * across, height: height + 2 * down };
}

export function centre({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function contains(outer: Box, inner: Box): boolean {
  return (
    inner.x >= outer.x &&
    inner.y >= outer.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    inner.y + inner.height <= outer.y + outer.height
  );
}

/** Zero for a point inside the box. */
export function distanceTo(box: Box, { x, y }: Point): number {
  return Math.hypot(
    x - clamp(x, box.x, box.x + box.width),
    y - clamp(y, box.y, box.y + box.height),
  );
}

export function crosses([from, to]: Segment, box: Box): boolean {
  const span = {
    x: Math.min(from.x, to.x),
    y: Math.min(from.y, to.y),
    width: Math.abs(to.x - from.x),
    height: Math.abs(to.y - from.y),
  };
  if (!overlaps(span, box)) return false;
  const sides = [box.x, box.x + box.width].flatMap((x) =>
    [box.y, box.y + box.height].map(
      (y) => (to.x - from.x) * (y - from.y) > (to.y - from.y) * (x - from.x),
    ),
  );
  return sides.includes(true) && sides.includes(false);
}

/** Splits a list wherever `together` is false of two neighbours. */
export function runsOf<Item>(
  items: readonly Item[],
  together: (a: Item, b: Item) => boolean,
): Item[][] {
  const runs: Item[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && together(run[run.length - 1], item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
