import { onRelease } from './release.ts';

/** The elements that hold their height while a slider below them is dragged. */
export const stillDuringDrags = new Set<HTMLElement>();

/** What is above a slider keeps its height until the pointer lifts, so the slider stays put. */
function holdStill(event: PointerEvent): void {
  const [slider] = event.composedPath();
  if (!(slider instanceof HTMLInputElement) || slider.type !== 'range') return;
  const { top } = slider.getBoundingClientRect();
  const above = [...stillDuringDrags]
    .map((element) => ({ element, box: element.getBoundingClientRect() }))
    .filter(({ box }) => box.height > 0 && box.bottom <= top);
  for (const { element, box } of above) {
    Object.assign(element.style, { height: `${box.height}px`, overflowY: 'clip' });
  }
  onRelease(() => {
    for (const { element } of above) Object.assign(element.style, { height: '', overflowY: '' });
  });
}

globalThis.addEventListener?.('pointerdown', holdStill, { capture: true });
