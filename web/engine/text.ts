import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** The most that the engine reads, so a larger file can be refused before it is loaded. */
export const textLimitBytes = 32 * 2 ** 20;

/**
 * The text of a file, by the WHATWG Encoding Standard's "decode": UTF-16 where a byte-order mark
 * says so, and else UTF-8. A Windows-1252 file keeps its figures, and its accents become U+FFFD.
 */
export function decodeText(file: ArrayBuffer | Uint8Array): string {
  return legacyHookDecode(file);
}

/** The same for a file that comes in pieces, of which `start` is the first. */
export function decoderFor(start: Uint8Array): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8');
}
