import { strFromU8, strToU8 } from 'fflate';
import { SVG_NAMESPACE } from '../../charts/kit/sheet.ts';
import { chartNames, drawChart, type Subject } from '../../charts/registry.ts';
import { toSvgFile } from '../../charts/svg-file.ts';
import type { ThemeName } from '../../charts/theme.ts';

/** A still of an embed's charts, one above another. */
export interface Picture {
  svg: string;
  dataUrl: string;
  /** What it shows and its caveats, for `alt`. */
  description: string;
  width: number;
  height: number;
}

const CHART_WIDTH = 640;

/** A view that is words or a table has no picture, and the plan's throughput stands in for it. */
export function chartsOf(views: string[]): string[] {
  const charts = views
    .map((view) => (['breakdown', 'compare'].includes(view) ? 'time' : view))
    .filter((name) => chartNames.includes(name));
  return charts.length > 0 ? [...new Set(charts)] : ['throughput'];
}

function sizeOf(svg: string, side: 'width' | 'height'): number {
  const root = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement;
  return Number(root.getAttribute(side));
}

export async function drawPicture(
  charts: string[],
  subject: Subject,
  theme: ThemeName,
): Promise<Picture> {
  const options = { width: CHART_WIDTH, theme, document };
  const drawings = await Promise.all(charts.map((name) => drawChart(name, subject, options)));
  let [width, height, stack] = [0, 0, ''];
  for (const drawing of drawings) {
    const file = toSvgFile(drawing, options);
    stack += `<g transform="translate(0 ${height})">${file}</g>`;
    width = Math.max(width, sizeOf(file, 'width'));
    height += sizeOf(file, 'height');
  }
  const svg = `<svg xmlns="${SVG_NAMESPACE}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">${stack}</svg>`;
  const sentences = new Set([
    ...drawings.flatMap(({ caveat, note }) => [caveat, note]),
    ...drawings.map(({ title, summary }) => `${title}. ${summary}`),
  ]);
  return {
    svg,
    dataUrl: `data:image/svg+xml;base64,${btoa(strFromU8(strToU8(svg), true))}`,
    description: [...sentences].filter(Boolean).join(' '),
    width,
    height,
  };
}
