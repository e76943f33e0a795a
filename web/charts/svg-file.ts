import type { ChartOptions, Drawing } from './chart.ts';
import { Sheet, SVG_NAMESPACE } from './kit/sheet.ts';
import { SMALL } from './kit/text.ts';

const MARGIN = 16;

/**
 * A drawing as the text of a file that stands alone, with its own paper, title, caveat and summary.
 * It takes over the drawing's SVG, so give it one that is not on a page.
 */
export function toSvgFile(
  { svg, title, summary, note, caveat }: Drawing,
  options: ChartOptions,
): string {
  const sheet = new Sheet({ ...options, width: options.width + 2 * MARGIN });
  const { paper, muted } = sheet.palette;
  const top =
    sheet.paragraph(title, { x: MARGIN, y: MARGIN - 4 }, options.width, { size: 14, bold: true }) +
    8;
  let bottom = top + Number(svg.getAttribute('height'));
  for (const words of [note, caveat]) {
    if (words)
      bottom = sheet.paragraph(words, { x: MARGIN, y: bottom + 6 }, options.width, {
        ...SMALL,
        fill: muted,
      });
  }
  const height = Math.ceil(bottom + MARGIN - 4);
  sheet.boxes([{ x: 0, y: 0, width: sheet.width, height }], { fill: paper });

  const file = sheet.render(height);
  const described = Object.entries({ title, desc: summary }).map(([tag, words]) => {
    const element = options.document.createElementNS(SVG_NAMESPACE, tag);
    element.textContent = words;
    return element;
  });
  svg.setAttribute('x', String(MARGIN));
  svg.setAttribute('y', String(top));
  file.prepend(...described);
  file.append(svg);
  file.setAttribute('xmlns', SVG_NAMESPACE);
  file.setAttribute('role', 'img');
  return `${toXml(file)}\n`;
}

function escapeXml(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, ' ')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

// Browsers and linkedom order attributes and escape text differently; a file must not show which drew it.
function toXml(element: Element): string {
  const attributes = Array.from(
    element.attributes,
    ({ name, value }) => ` ${name}="${escapeXml(value)}"`,
  );
  const children = Array.from(element.children, toXml);
  const content = children.length > 0 ? children.join('') : escapeXml(element.textContent ?? '');
  const opening = `<${element.localName}${attributes.sort().join('')}`;
  return content ? `${opening}>${content}</${element.localName}>` : `${opening}/>`;
}
