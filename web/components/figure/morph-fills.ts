const DURATION_MS = 280;

/** Fades each box of a new drawing from the colour of the box that it replaces. */
export function morphFills(from: SVGSVGElement, to: SVGSVGElement): void {
  if (matchMedia('(prefers-reduced-motion: reduce)').matches) return;
  const before = from.querySelectorAll('rect');
  to.querySelectorAll('rect').forEach((box, index) => {
    const fill = [before[index]?.getAttribute('fill'), box.getAttribute('fill')];
    if (fill[0] !== fill[1] && fill.every((colour) => colour?.startsWith('#')))
      box.animate({ fill }, DURATION_MS);
  });
}
