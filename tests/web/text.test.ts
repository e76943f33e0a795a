import { expect, test } from 'vitest';
import { engine } from '../../web/engine/node-engine.ts';
import { decodeText } from '../../web/engine/text.ts';

const text = '{"name": "Größe – 5 € “x”"}\r\n';
const utf16 = (source: string) => Buffer.from(source, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(text)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${text}`)],
  ['UTF-16LE with a mark', utf16(`\ufeff${text}`)],
  ['UTF-16BE with a mark', utf16(`\ufeff${text}`).swap16()],
])('%s', (_, bytes) => expect(decodeText(bytes)).toBe(text));

test('an empty file is empty text', () => expect(decodeText(new ArrayBuffer(0))).toBe(''));

test('a Windows-1252 file keeps its ASCII, and so its figures', () => {
  const bytes = Buffer.from('Gr\xf6\xdfe \x96;8192;caf\xe9;2,5', 'latin1');
  expect(decodeText(bytes).replaceAll('\ufffd', '')).toBe('Gre ;8192;caf;2,5');
});

test.each(['predict', 'calibrate'] as const)(
  '%s says why a name lost its accents',
  async (command) => {
    const table = (id: string, seq = '4096') =>
      `id;model;seq;gpus;dp;tp;zero;global_batch;step_time_s\n${id};llama-3.1-8b;${seq};8;4;2;1;64;4,5`;
    const warnings = async (text: string, encoding: 'utf8' | 'latin1') =>
      (await engine.call(command, { table: decodeText(Buffer.from(text, encoding)) })).warnings;
    expect(await warnings(table('café'), 'utf8')).toEqual([]);
    expect(await warnings(table('cafe', '4\xa0096'), 'latin1')).toEqual([]);
    expect(await warnings(table('café'), 'latin1')).toEqual([
      expect.stringMatching(/"caf\ufffd" under "id", since the file is not UTF-8. Save it as/),
    ]);
  },
);
