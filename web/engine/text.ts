/** The most that the engine reads, so a larger file can be refused before it is loaded. */
export const textLimitBytes = 32 * 2 ** 20;

/** Windows-1252 from 0x80 to 0x9f, which Node's TextDecoder reads as Latin-1 in some versions. */
const windowsExtras = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** Without a mark, UTF-16 shows in the zero bytes that pad its ASCII, which no other text has. */
function utf16Encoding(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const sample = bytes.subarray(0, 1024);
  const zeros = (parity: number) => sample.filter((byte, i) => !byte && i % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.max(even, odd) <= sample.length / 8) return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

/** The text of a file as people save it: UTF-8 or UTF-16, marked or not, or else Windows-1252. */
export function decodeText(file: ArrayBuffer | Uint8Array): string {
  const bytes = file instanceof Uint8Array ? file : new Uint8Array(file);
  const utf16 = utf16Encoding(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  const markedUtf8 = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  try {
    return new TextDecoder('utf-8', { fatal: !markedUtf8 }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252')
      .decode(bytes)
      .replace(/[\x80-\x9f]/g, (extra) => windowsExtras.charAt(extra.charCodeAt(0) - 0x80));
  }
}
