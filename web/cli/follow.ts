import { type FileHandle, open, stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { logPieceSize } from '../engine/log-reader.ts';

/** `reopened`: what follows is from the start of a file. `waiting`: all so far has been given. */
export type Followed = Uint8Array | 'reopened' | 'waiting';

const QUIET_MS = 200;
const TAIL_BYTES = 1024;

/** A pipe or a whole file, in large pieces. */
export async function* followStream(stream: Readable): AsyncGenerator<Followed> {
  const chunks: AsyncIterator<Buffer> = stream[Symbol.asyncIterator]();
  let held: Buffer[] = [];
  let size = 0;
  try {
    for (;;) {
      const next = chunks.next();
      const arrived = await Promise.race([next, sleep(QUIET_MS, undefined, { ref: false })]);
      if (size > 0 && (!arrived || arrived.done || size >= logPieceSize)) {
        yield Buffer.concat(held);
        [held, size] = [[], 0];
      }
      if (!arrived) yield 'waiting';
      const { done, value } = await next;
      if (done) return;
      held.push(value);
      size += value.length;
    }
  } finally {
    stream.destroy();
  }
}

async function bytesAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/**
 * A growing file, without end. It polls, since no event comes from the network file systems that
 * jobs log to. A file that no longer holds the last bytes read, where they were read, has been
 * truncated or replaced; that also shows one that has since grown past its old size.
 */
export async function* followFile(path: string, pauseMs: () => number): AsyncGenerator<Followed> {
  let file = await open(path);
  let position = 0;
  let tail: Buffer = Buffer.alloc(0);
  async function* rest(): AsyncGenerator<Followed> {
    if (!tail.equals(await bytesAt(file, position - tail.length, tail.length))) {
      [position, tail] = [0, Buffer.alloc(0)];
      yield 'reopened';
    }
    for (;;) {
      const bytes = await bytesAt(file, position, logPieceSize);
      if (bytes.length === 0) return;
      position += bytes.length;
      tail = Buffer.concat([tail, bytes.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      yield bytes;
    }
  }
  try {
    for (;;) {
      const named = await stat(path).catch(() => undefined);
      // A file that was renamed away is read to its end first.
      yield* rest();
      const isAnother = named && named.ino !== (await file.stat()).ino;
      const next = isAnother && (await open(path).catch(() => undefined));
      if (next) {
        await file.close();
        file = next;
        yield* rest();
      }
      yield 'waiting';
      await sleep(pauseMs());
    }
  } finally {
    await file.close();
  }
}
