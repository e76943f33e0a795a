/** Calls `then` once, as the pointer that is down lifts or the window loses it. */
export function onRelease(then: () => void): void {
  const gesture = new AbortController();
  const release = (): void => {
    then();
    gesture.abort();
  };
  for (const type of ['pointerup', 'pointercancel', 'blur']) {
    addEventListener(type, release, { signal: gesture.signal, capture: type !== 'blur' });
  }
}
