import type { CallOptions, OnProgress } from './engine.ts';
import { aborted, EngineFailure } from './errors.ts';
import type { Runner } from './worker/runner.ts';

/** Unwanted work may run this long, since it may be about to end and a restart is not free. */
const graceMs = 200;

/** A call that has run this long no longer holds up those behind it. */
const slowMs = 300;

export interface Call extends CallOptions {
  command: string;
  request: string;
}

interface Job extends Call {
  resolve(reply: string): void;
  reject(error: unknown): void;
  /** Set while the job is on a runner. */
  running?: { runner: Runner; sinceMs: number };
  stopTimer?: ReturnType<typeof setTimeout>;
  unwanted?: boolean;
  retried?: boolean;
}

function sameChannel(a: Call, b: Call): boolean {
  return a.channel !== undefined && a.channel === b.channel && a.command === b.command;
}

/** Up to `base` runners start as calls arrive. The rest start only in place of one that is slow. */
export interface LaneSize {
  base: number;
  max: number;
}

/** A queue of calls, and the runners that serve it. */
export class Lane {
  readonly #size: LaneSize;
  readonly #startRunner: () => Promise<Runner>;
  readonly #idle: Runner[] = [];
  readonly #running = new Set<Job>();
  #queue: Job[] = [];
  readonly #slow = new Set<Job>();
  readonly #retiring = new WeakSet<Runner>();
  #starting = 0;

  constructor(size: LaneSize, startRunner: () => Promise<Runner>) {
    this.#size = size;
    this.#startRunner = startRunner;
  }

  submit(call: Call): Promise<string> {
    const { signal } = call;
    if (signal?.aborted) return Promise.reject(aborted());
    let abort: () => void;
    return new Promise<string>((resolve, reject) => {
      const job: Job = { ...call, resolve, reject };
      abort = () => {
        reject(aborted());
        this.#abandon(job);
      };
      signal?.addEventListener('abort', abort);
      for (const older of [...this.#queue, ...this.#running]) {
        if (sameChannel(older, job)) this.#abandon(older);
      }
      this.#queue.push(job);
      this.#dispatch();
    }).finally(() => signal?.removeEventListener('abort', abort));
  }

  /** Later calls go to new runners. Those that are running finish where they are. */
  renew(): void {
    for (const runner of this.#idle.splice(0)) runner.stop();
    for (const { running } of this.#running) {
      if (running) this.#retiring.add(running.runner);
    }
  }

  #abandon(job: Job): void {
    job.unwanted = true;
    if (job.running) {
      const { runner, sinceMs } = job.running;
      const graceLeftMs = Math.max(0, sinceMs + graceMs - performance.now());
      job.stopTimer ??= setTimeout(() => runner.stop(), graceLeftMs);
    } else {
      this.#queue = this.#queue.filter((other) => other !== job);
      job.reject(aborted());
    }
  }

  #dispatch(): void {
    while (this.#queue.length > 0 && this.#idle.length > 0) {
      void this.#run(this.#queue.shift() as Job, this.#idle.pop() as Runner);
    }
    const size = Math.min(this.#size.base + this.#slow.size, this.#size.max);
    while (this.#starting < Math.min(this.#queue.length, size - this.#running.size)) {
      void this.#addRunner();
    }
  }

  async #addRunner(): Promise<void> {
    this.#starting += 1;
    try {
      this.#idle.push(await this.#startRunner());
    } catch (error) {
      const failure = new EngineFailure('did not load', error);
      for (const job of this.#queue.splice(0)) job.reject(failure);
    }
    this.#starting -= 1;
    this.#dispatch();
  }

  async #run(job: Job, runner: Runner): Promise<void> {
    job.running = { runner, sinceMs: performance.now() };
    this.#running.add(job);
    const slowTimer = setTimeout(() => {
      this.#slow.add(job);
      this.#dispatch();
    }, slowMs);
    try {
      const onProgress: OnProgress = (...report) => job.unwanted || job.onProgress?.(...report);
      job.resolve(await runner.run(job.command, job.request, onProgress));
      this.#silenceOlder(job);
      if (this.#retiring.has(runner)) runner.stop();
      else this.#idle.push(runner);
    } catch (error) {
      runner.stop();
      this.#recover(job, error);
    }
    clearTimeout(slowTimer);
    clearTimeout(job.stopTimer);
    job.running = undefined;
    this.#running.delete(job);
    this.#slow.delete(job);
    this.#dispatch();
  }

  /** Calls start in order, so those before `answered` in the set are older than it. */
  #silenceOlder(answered: Job): void {
    for (const job of this.#running) {
      if (job === answered) return;
      if (sameChannel(job, answered)) job.reject(aborted());
    }
  }

  /** A call whose runner died gets one more try, on another. */
  #recover(job: Job, error: unknown): void {
    if (job.unwanted) {
      job.reject(aborted());
    } else if (job.retried) {
      job.reject(new EngineFailure('stopped', error));
    } else {
      // Whatever ended this runner may have ended the idle ones too.
      for (const runner of this.#idle.splice(0)) runner.stop();
      job.retried = true;
      this.#queue.unshift(job);
    }
  }
}
