import type { Locator } from '@playwright/test';

/** Each label of these charts that is clipped or lies on another, by the browser's own measure. */
export function labelFaults(charts: Locator): Promise<string[]> {
  return charts.evaluateAll((svgs) =>
    svgs.flatMap((svg) => {
      const slack = 0.75;
      const name = svg.closest('[aria-label]')?.getAttribute('aria-label');
      const frame = svg.getBoundingClientRect();
      const labels = Array.from(svg.querySelectorAll('text'), (text) => {
        // The box of the glyphs alone: a client rectangle would count a label's halo too.
        const { x, y, width, height } = text.getBBox();
        const { a: zoom, e, f } = text.getScreenCTM()!;
        const box = new DOMRect(e + x * zoom, f + y * zoom, width * zoom, height * zoom);
        return { words: text.textContent, box };
      });
      return labels.flatMap(({ words, box }, index) => {
        const outside = Math.max(
          frame.left - box.left,
          box.right - frame.right,
          frame.top - box.top,
          box.bottom - frame.bottom,
        );
        const hit = labels
          .slice(0, index)
          .find(
            ({ box: other }) =>
              Math.min(
                box.right - other.left,
                other.right - box.left,
                box.bottom - other.top,
                other.bottom - box.top,
              ) > slack,
          );
        if (outside > slack) return [`${name}: "${words}" is clipped`];
        return hit ? [`${name}: "${words}" lies on "${hit.words}"`] : [];
      });
    }),
  );
}
