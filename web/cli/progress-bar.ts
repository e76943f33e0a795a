import { type Stage, stageText } from '../engine/engine.ts';

const slowMs = 1000;
const frameMs = 100;
const barCells = 20;
const eraseLine = '\r\u001b[K';

export type Terminal = Pick<NodeJS.WriteStream, 'write' | 'columns'>;

/** One line of a terminal, which is drawn once work has taken a second and erased when it ends. */
export class ProgressBar {
  readonly #terminal: Terminal;
  readonly #startMs = performance.now();
  readonly #timer = setInterval(() => this.#draw(), frameMs);
  #fraction = 0;
  #stage: Stage | undefined;
  #drawn = false;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  report(fraction: number, stage?: Stage): void {
    this.#fraction = fraction;
    this.#stage = stage;
  }

  end(): void {
    clearInterval(this.#timer);
    if (this.#drawn) this.#terminal.write(eraseLine);
    this.#drawn = false;
  }

  #draw(): void {
    const elapsedMs = performance.now() - this.#startMs;
    if (elapsedMs < slowMs) return;
    const bar = '█'.repeat(Math.round(this.#fraction * barCells)).padEnd(barCells, '░');
    const seconds = `${Math.floor(elapsedMs / 1000)} s`;
    const line = [bar, seconds, stageText(this.#stage), 'Ctrl-C stops'].filter(Boolean).join('  ');
    // A line that wrapped could not be erased.
    this.#terminal.write(eraseLine + line.slice(0, (this.#terminal.columns || 80) - 1));
    this.#drawn = true;
  }
}
