import type { InputProblem } from '../engine/types/commands.ts';

/** A failure that no field caused, such as a crash, has an empty `field`. */
export function problemOf(error: unknown): InputProblem {
  const { field = '', message = String(error) } = error as Partial<InputProblem>;
  return { field, message };
}

/**
 * The answer to a question that keeps changing. One question is out at a time and only the newest
 * waits behind it, so answers arrive in order and a drag never builds a queue.
 */
export class Latest<Result> {
  /** The last good answer. It stays through later problems. */
  result: Result | undefined;
  /** What is wrong with the newest question. */
  problem: InputProblem | undefined;
  pending = false;
  private waiting: (() => Promise<Result>) | undefined;
  private readonly changed: () => void;

  constructor(changed: () => void) {
    this.changed = changed;
  }

  ask(question: () => Promise<Result>): void {
    this.waiting = question;
    if (!this.pending) void this.drain();
  }

  private async drain(): Promise<void> {
    this.pending = true;
    while (this.waiting) {
      const question = this.waiting;
      this.waiting = undefined;
      try {
        this.result = await question();
        this.problem = undefined;
      } catch (error) {
        if (!this.waiting) this.problem = problemOf(error);
      }
      if (this.waiting) this.changed();
    }
    this.pending = false;
    this.changed();
  }
}
