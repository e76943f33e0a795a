/** Where the reader has put a step's controls, which a link keeps as `step_controls`. */

import {
  controls,
  type FieldControl,
  parseControls,
  rangeOf,
  setControl,
  shownValue,
  unitScale,
} from '../fields/controls.ts';
import type { Store } from '../state/store.ts';
import type { Step } from './steps.ts';

type Positions = Partial<Record<FieldControl, unknown>>;

/** Each control's value as it shows it. */
export function positionsOf(step: Step, store: Store): Positions {
  const entries = parseControls(step.controls).map((request) => {
    const name = request.name as FieldControl;
    const spec = controls[name](store);
    return [name, 'options' in spec ? store.resolved(spec.path) : shownValue(name, store)];
  });
  return Object.fromEntries(entries);
}

/** A link may hold anything, so only a value that the control itself offers is taken. */
export function moveControls(step: Step, store: Store, saved: unknown): void {
  const now = positionsOf(step, store);
  for (const { name: named, bounds } of parseControls(step.controls)) {
    const name = named as FieldControl;
    const spec = controls[name](store);
    const value = Object(saved)[name];
    if (value === now[name]) continue;
    const range = rangeOf(store, name, bounds);
    if (range && typeof value === 'number' && value >= range.min && value <= range.max) {
      setControl(name, store, value * unitScale(name, store));
    } else if ('options' in spec && spec.options.some((option) => option.value === value)) {
      store.set(spec.path, value);
    }
  }
}
