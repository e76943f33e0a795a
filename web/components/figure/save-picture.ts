import type { ChartOptions, Drawing } from '../../charts/chart.ts';
import { toSvgFile } from '../../charts/svg-file.ts';
import { saveFile } from './save.ts';

export type PictureFormat = 'svg' | 'png';

const PNG_SCALE = 2;

export async function toPng(svgFile: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svgFile)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: 'image/png' });
}

export async function savePicture(
  name: string,
  format: PictureFormat,
  drawing: Drawing,
  options: ChartOptions,
): Promise<void> {
  const file = toSvgFile(drawing, options);
  const content =
    format === 'png' ? await toPng(file) : new Blob([file], { type: 'image/svg+xml' });
  saveFile(`${name}.${format}`, content);
}
