import type { OnProgress, Stage } from '../../engine/engine.ts';
import { messageOf } from '../../engine/errors.ts';
import type { InputProblem } from '../../engine/types/commands.ts';

type Asking<Result> = (signal: AbortSignal, onProgress: OnProgress) => Promise<Result>;

/** An outdated question is cancelled once it has kept a newer one waiting this long. */
const PATIENCE_MS = 500;
/** A reader who has waited this long is shown the progress. */
const SLOW_MS = 1000;

/** A failure that no field caused, such as a crash, has an empty `field`. */
export function problemOf(error: unknown): InputProblem {
  const { field = '', range } = error as Partial<InputProblem>;
  return { field, message: messageOf(error), range };
}

/** How to ask again each question that failed through no fault of its input. */
const failures = new Map<object, () => void>();

/** All the figures of a page share one engine, so what revives one revives them all. */
export function retryAll(): void {
  for (const retry of [...failures.values()]) retry();
}

/**
 * The answer to a question that keeps changing. One question is out at a time and only the newest
 * waits behind it, so answers arrive in order and a drag keeps painting without building a queue.
 */
export class Latest<Result> {
  /** The last good answer. It stays through later problems. */
  result: Result | undefined;
  /** What is wrong with the newest question. */
  problem: InputProblem | undefined;
  /** The reader stopped the newest question, so `result` answers an older one. */
  cancelled = false;
  /** The question that is out has kept the reader waiting. */
  slow = false;
  /** Its last report. `watcher` hears of each, since too many come to draw a whole view for. */
  progress: { fraction: number; stage?: Stage } | undefined;
  watcher: (() => void) | undefined;
  private newest: Asking<Result> | undefined;
  private running: AbortController | undefined;
  private overtaken = false;
  private patience: ReturnType<typeof setTimeout> | undefined;
  private slowTimer: ReturnType<typeof setTimeout> | undefined;
  private readonly changed: () => void;

  constructor(changed: () => void) {
    this.changed = changed;
  }

  get pending(): boolean {
    return this.running !== undefined;
  }

  ask(question: Asking<Result>): void {
    this.newest = question;
    this.cancelled = false;
    if (this.running) {
      this.overtaken = true;
      this.patience ??= setTimeout(() => this.running?.abort(), PATIENCE_MS);
    } else {
      void this.run(question);
    }
  }

  /** Stops the question that is out, and any that waits. `askAgain` takes up the newest. */
  cancel(): void {
    if (!this.running) return;
    this.running.abort();
    this.release();
    this.endWait();
    this.cancelled = true;
    this.problem = undefined;
    this.changed();
  }

  askAgain(): void {
    if (this.newest) this.ask(this.newest);
    this.changed();
  }

  private async run(question: Asking<Result>): Promise<void> {
    failures.delete(this);
    const running = new AbortController();
    this.running = running;
    this.progress = undefined;
    this.slowTimer ??= setTimeout(() => {
      this.slow = true;
      this.changed();
    }, SLOW_MS);
    const onProgress: OnProgress = (fraction, stage) => {
      if (this.running !== running) return;
      this.progress = { fraction, stage };
      this.watcher?.();
    };
    try {
      const result = await question(running.signal, onProgress);
      if (this.running !== running) return;
      this.result = result;
      this.problem = undefined;
      this.endWait();
    } catch (error) {
      if (this.running !== running) return;
      // A question may be made of several calls, and the rest are now of no use.
      running.abort();
      if (!this.overtaken) this.problem = problemOf(error);
    }
    const next = this.overtaken && this.newest;
    this.release();
    if (next) void this.run(next);
    else this.endWait();
    if (!next && this.problem?.field === '') failures.set(this, () => this.askAgain());
    this.changed();
  }

  private release(): void {
    clearTimeout(this.patience);
    this.running = this.patience = undefined;
    this.overtaken = false;
  }

  private endWait(): void {
    clearTimeout(this.slowTimer);
    this.slowTimer = undefined;
    this.slow = false;
  }
}
