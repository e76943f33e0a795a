import type { CallOptions, Engine } from './engine.ts';
import type { LogDigest, ReadLogRequest } from './types/watch.ts';

/** The characters that go to the engine at a time. */
export const logPieceSize = 2 ** 20;

type Naming = Pick<ReadLogRequest, 'file_name' | 'metric'>;
type Marks = Pick<ReadLogRequest, 'reopened' | 'at_end'>;

/** Reads a log of any size in pieces, and keeps only the engine's state between them. */
export class LogReader {
  private state: string | undefined;
  private readonly engine: Engine;
  private readonly naming: Naming;
  private readonly options: CallOptions | undefined;

  constructor(engine: Engine, naming: Naming = {}, options?: CallOptions) {
    [this.engine, this.naming, this.options] = [engine, naming, options];
  }

  /** The digest of all so far. Its `form` is `none` until something tells it. */
  async read(text: string, { reopened, at_end }: Marks = {}): Promise<LogDigest> {
    for (let from = 0; ; ) {
      // Half of a surrogate pair is not text.
      const splitsPair = (text.codePointAt(from + logPieceSize - 1) ?? 0) > 0xffff;
      const to = from + logPieceSize + (splitsPair ? 1 : 0);
      const request = {
        ...this.naming,
        text: text.slice(from, to),
        state: this.state,
        reopened: reopened && from === 0,
        at_end,
      };
      const { log, state } = await this.engine.call('read_log', request, this.options);
      this.state = state;
      if (to >= text.length) return log;
      from = to;
    }
  }
}

/** The digest of a file's text, if its start shows it to be a log. */
export async function digestIfLog(
  engine: Engine,
  text: string,
  file_name?: string,
  options?: CallOptions,
): Promise<LogDigest | undefined> {
  if (text.startsWith('#!')) return undefined;
  const reader = new LogReader(engine, { file_name }, options);
  const cut = text.length > logPieceSize ? text.lastIndexOf('\n', logPieceSize) + 1 : text.length;
  const start = await reader.read(text.slice(0, cut), { at_end: true });
  if (start.form === 'none') return undefined;
  return cut < text.length ? reader.read(text.slice(cut), { at_end: true }) : start;
}
