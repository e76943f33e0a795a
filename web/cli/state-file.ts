import { existsSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { badInput, messageOf } from '../engine/errors.ts';
import { readText } from './input.ts';

/** Waiting for the disk at every line would make replaying a long history slow. */
const FLUSH_GAP_MS = 1000;

/** A file that is only ever replaced whole, so that a kill leaves the old text or the new. */
export class StateFile {
  readonly #path: string;
  #text?: string;
  #flushedAtMs = Number.NEGATIVE_INFINITY;

  constructor(path: string) {
    if (path === '-' || path === '') throw badInput('state', 'must name a file');
    this.#path = existsSync(path) ? realpathSync(path) : path;
  }

  /** Undefined where there is no file yet. */
  async read(): Promise<string | undefined> {
    if (existsSync(this.#path)) this.#text = await readText(this.#path, 'state');
    return this.#text;
  }

  write(text: string): void {
    if (text === this.#text) return;
    const draft = `${this.#path}.${process.pid}.tmp`;
    const flush = performance.now() - this.#flushedAtMs >= FLUSH_GAP_MS;
    try {
      writeFileSync(draft, text, { flush });
      renameSync(draft, this.#path);
    } catch (error) {
      if (existsSync(draft)) rmSync(draft);
      const { code = messageOf(error) } = error as NodeJS.ErrnoException;
      const cause = code === 'ENOENT' ? 'its folder does not exist' : code;
      throw badInput('state', `${JSON.stringify(this.#path)} cannot be written (${cause})`);
    }
    this.#text = text;
    if (flush) this.#flushedAtMs = performance.now();
  }
}
