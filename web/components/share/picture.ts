import { strFromU8, strToU8 } from 'fflate';
import { panelsOf, sharedViews } from '../../charts/registry.ts';
import type { Call } from '../../charts/scenes/scene.ts';
import type { Seen } from '../../charts/scenes/seen.ts';
import { MARGIN, type Picture, toPicture } from '../../charts/svg-file.ts';
import type { ThemeName } from '../../charts/theme.ts';
import { checksum } from '../../engine/link.ts';
import { fileStem } from './scenario-file.ts';

/** A still of an embed's views. */
export interface Still extends Picture {
  dataUrl: string;
  /** For its PNG. No other view, setting or scenario gives the same. */
  fileName: string;
}

export interface Stills {
  /** Undefined where no view has a chart. */
  picture: Still | undefined;
  /** The labels of the views that it leaves out. */
  unpictured: string[];
}

/**
 * Its width when drawn, and the most at which a snippet shows it. A picture cannot reflow, so one
 * that a phone must show is laid out for a phone, and grows on a wider page.
 */
const PICTURE_SIZES = {
  phone: { drawnPixels: 390, shownPixels: 520 },
  wide: { drawnPixels: 672, shownPixels: 672 },
};

export interface Look {
  theme: ThemeName;
  size: keyof typeof PICTURE_SIZES;
}

export async function drawStills(
  views: string[],
  seen: Seen,
  call: Call,
  { theme, size }: Look,
): Promise<Stills> {
  const panels = await Promise.all(views.map((view) => panelsOf(view, seen, call)));
  const pictured = views.filter((_, index) => panels[index].length > 0);
  const unpictured = views
    .filter((view) => !pictured.includes(view))
    .map((view) => sharedViews[view].label);
  if (pictured.length === 0) return { picture: undefined, unpictured };

  const { drawnPixels, shownPixels } = PICTURE_SIZES[size];
  const drawn = toPicture(panels.flat(), { width: drawnPixels - 2 * MARGIN, theme, document });
  const hash = checksum(JSON.stringify(seen.scenario) + drawn.svg);
  const picture = {
    ...drawn,
    width: shownPixels,
    height: Math.round((drawn.height * shownPixels) / drawnPixels),
    dataUrl: `data:image/svg+xml;base64,${btoa(strFromU8(strToU8(drawn.svg), true))}`,
    fileName: `${fileStem(seen)}-${pictured.join('-')}-${hash}.png`,
  };
  return { picture, unpictured };
}
