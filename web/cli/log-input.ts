import { createReadStream } from 'node:fs';
import { digestIfLog, LogReader, logPieceSize } from '../engine/log-reader.ts';
import { decoderFor, decodeText, textLimitBytes } from '../engine/text.ts';
import type { LogDigest, ReadLogRequest } from '../engine/types/watch.ts';
import { engine } from './engine.ts';
import { type Followed, followStream } from './follow.ts';
import { readProblem, tooLarge } from './input.ts';

/** A log that arrives as bytes. */
export class LogBytes {
  private decoder: TextDecoder | undefined;
  private reopened = false;
  private readonly reader: LogReader;

  constructor(naming: Pick<ReadLogRequest, 'file_name' | 'metric'>) {
    this.reader = new LogReader(engine, naming);
  }

  reopen(): void {
    [this.decoder, this.reopened] = [undefined, true];
  }

  read(bytes: Uint8Array): Promise<LogDigest> {
    const { reopened } = this;
    this.reopened = false;
    this.decoder ??= decoderFor(bytes);
    return this.reader.read(this.decoder.decode(bytes, { stream: true }), { reopened });
  }

  end(): Promise<LogDigest> {
    return this.reader.read(this.decoder?.decode() ?? '', { at_end: true });
  }
}

export function wholeInput(path: string): AsyncGenerator<Followed> {
  return followStream(
    path === '-' ? process.stdin : createReadStream(path, { highWaterMark: logPieceSize }),
  );
}

/**
 * The digest of a log, which may have any size, or the text of any other file. A file is tried as a
 * log on its first piece, and again at the limit, since a job may print much before it starts.
 */
export async function readTextOrLog(path: string, field: string): Promise<string | LogDigest> {
  const log = new LogBytes({ file_name: path });
  let held: Uint8Array[] | undefined = [];
  let [size, tried] = [0, 0];
  try {
    for await (const bytes of wholeInput(path)) {
      if (typeof bytes === 'string') continue;
      if (!held) {
        await log.read(bytes);
        continue;
      }
      held.push(bytes);
      size += bytes.length;
      if ((tried === 0 && size >= logPieceSize) || size > textLimitBytes) {
        let digest: LogDigest | undefined;
        for (; tried < held.length; tried += 1) digest = await log.read(held[tried]);
        if (digest?.form !== 'none') held = undefined;
      }
      if (held && size > textLimitBytes) throw tooLarge(path, field);
    }
  } catch (error) {
    throw readProblem(error, path, field);
  }
  if (!held) return log.end();
  const text = decodeText(Buffer.concat(held));
  return (tried === 0 && (await digestIfLog(engine, text, path))) || text;
}
