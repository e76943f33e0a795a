import { badInput } from '../../engine/errors.ts';
import { decodeText, textLimitBytes } from '../../engine/text.ts';

/** The text of a file that the reader chose or dropped. One past the limit is refused unread. */
export async function fileText(file: File): Promise<string> {
  if (file.size > textLimitBytes) {
    const isLog = /\.(log|out|err|txt)$/i.test(file.name);
    const way = isLog ? '. If it is a log, the command shardshift watch reads one of any size' : '';
    throw badInput(file.name, `is over the limit of ${textLimitBytes / 2 ** 20} MiB${way}`);
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw badInput(file.name, 'cannot be read. If it is a folder, drop the files in it');
  });
  return decodeText(bytes);
}
