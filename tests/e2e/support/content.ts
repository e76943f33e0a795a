/**
 * All that a view shows: its words, its tables, its charts and the state of its controls; undefined
 * while it is still working. It runs in the page.
 */
export function readView(root: any) {
  root.scrollIntoView();
  const [words, charts]: string[][] = [[], []];
  function read(node: any) {
    if (node.nodeType === Node.TEXT_NODE) return void words.push(node.data);
    if (node.matches?.('style, svg, [hidden], button.link, progress')) return;
    if (node.matches?.('ss-figure')) {
      const text = (id: string) => node.shadowRoot.getElementById(id)?.textContent;
      return void charts.push(`${text('title')}\n${node.subject} ${text('summary')}`);
    }
    if (node.matches?.('input, select')) words.push(`[${node.value} ${node.checked}]`);
    if (node.matches?.('details, [aria-sort]')) words.push(`[${node.open} ${node.ariaSort}]`);
    for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes]) read(child);
  }
  const busy = (node: any): boolean =>
    node.matches?.('[data-pending]') ||
    node.isUpdatePending ||
    // A view that was off screen has yet to draw its latest answer.
    node.stale ||
    Object.values(node).some((member: any) => member?.ask && member.pending) ||
    [...(node.shadowRoot?.children ?? []), ...node.children].some(busy);
  read(root);
  const drawn = root.hasAttribute('data-drawn') && !busy(root);
  return drawn ? { words: words.join(' ').replace(/\s+/g, ' '), charts } : undefined;
}

/** The title and the words of each chart in a snippet's picture, as `readView` gives a view's. */
export async function readPicture(image: any) {
  const svg = await (await fetch(image.src)).text();
  const file = new DOMParser().parseFromString(svg, 'image/svg+xml');
  return [...file.querySelectorAll('desc')].map(
    (desc) => `${desc.previousElementSibling!.textContent}\n${desc.textContent}`,
  );
}
