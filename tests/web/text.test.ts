import { expect, test } from 'vitest';
import { decodeText } from '../../web/engine/text.ts';

const text = '{"name": "Größe – 5 € “x”"}\r\n';
const utf16 = (source: string) => Buffer.from(source, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(text)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${text}`)],
  ['UTF-16LE', utf16(text)],
  ['UTF-16LE with a mark', utf16(`\ufeff${text}`)],
  ['UTF-16BE', utf16(text).swap16()],
  ['UTF-16BE with a mark', utf16(`\ufeff${text}`).swap16()],
  ['Windows-1252', Buffer.from('{"name": "Gr\xf6\xdfe \x96 5 \x80 \x93x\x94"}\r\n', 'latin1')],
])('%s', (_, bytes) => expect(decodeText(bytes)).toBe(text));

test('an empty file is empty text', () => expect(decodeText(new ArrayBuffer(0))).toBe(''));
