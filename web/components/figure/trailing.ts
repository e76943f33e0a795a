import type { ReactiveControllerHost } from 'lit';

const PAUSE_MS = 200;

/** Follows a value once it has stopped changing, so that a second figure draws in a task of its own. */
export class Trailing<Value> {
  private value: Value | undefined;
  private newest: Value | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly host: ReactiveControllerHost;

  constructor(host: ReactiveControllerHost) {
    this.host = host;
  }

  behind(newest: Value | undefined): Value | undefined {
    if (newest !== this.newest) {
      this.newest = newest;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        this.value = newest;
        this.host.requestUpdate();
      }, PAUSE_MS);
    }
    return this.value;
  }
}
