/** Measures text with no browser, so that labels land in the same place in Node. */

export interface Font {
  size?: number;
  bold?: boolean;
}

export const FONT_SIZE = 12;
export const SMALL = { size: 11 } satisfies Font;

// Helvetica's advances from the space to the tilde, in hundredths of the font size.
const REGULAR = [
  28, 28, 35, 56, 56, 89, 67, 19, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
  56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72, 78,
  67, 78, 72, 67, 61, 72, 67, 94, 67, 67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28, 56,
  56, 22, 22, 50, 22, 83, 56, 56, 56, 56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33, 26, 33, 58,
];
const BOLD = [
  28, 33, 47, 56, 56, 89, 72, 24, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
  56, 56, 33, 33, 58, 58, 58, 61, 98, 72, 72, 72, 72, 67, 61, 78, 72, 28, 56, 72, 61, 83, 72, 78,
  67, 78, 72, 67, 61, 72, 67, 94, 67, 67, 61, 33, 28, 33, 58, 56, 33, 56, 61, 56, 61, 56, 33, 61,
  61, 28, 28, 56, 28, 89, 61, 61, 61, 61, 39, 56, 33, 61, 56, 78, 56, 56, 50, 39, 28, 39, 58,
];
const OTHERS: Record<string, number> = {
  '·': 34,
  '×': 59,
  '−': 59,
  '–': 56,
  '±': 59,
  µ: 61,
  σ: 62,
};
const WIDEST = 105;

export function textWidth(text: string, { size = FONT_SIZE, bold = false }: Font = {}): number {
  const advances = bold ? BOLD : REGULAR;
  let total = 0;
  for (const glyph of text) total += advances[glyph.charCodeAt(0) - 32] ?? OTHERS[glyph] ?? WIDEST;
  return (total * size) / 100;
}

export function widest(texts: readonly string[], font?: Font): number {
  return texts.reduce((most, text) => Math.max(most, textWidth(text, font)), 0);
}

export function lineHeight({ size = FONT_SIZE }: Font = {}): number {
  return Math.round(size * 1.3);
}

/** Cuts text to a width, with an ellipsis. */
export function shorten(text: string, width: number, font?: Font): string {
  if (textWidth(text, font) <= width) return text;
  let kept = '';
  for (const glyph of text) {
    if (textWidth(`${kept}${glyph}…`, font) > width) break;
    kept += glyph;
  }
  return `${kept.trimEnd()}…`;
}

export function wrap(text: string, width: number, font?: Font): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer, font) <= width) lines[lines.length - 1] = longer;
    else lines.push(shorten(word, width, font));
  }
  return lines;
}
