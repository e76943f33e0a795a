import type { Scenario } from '../../engine/types/scenario.ts';
import type { OpenCell } from '../figure/open-cell.ts';
import type { Imported } from '../import/findings.ts';
import { baselineToCarry } from './baseline.ts';
import { isWithin, withValue } from './paths.ts';
import { rebase, same } from './rebase.ts';
import type { ViewState } from './store.ts';

/** What made an entry. It is plain data, so that the browser can keep it over a reload. */
export type Origin =
  | { kind: 'edit'; path?: string }
  | { kind: 'opened' }
  /** Another task, or a log closed: a step for Back, though the scenario may be the same. */
  | { kind: 'task' }
  | { kind: 'import'; imported: Imported }
  | { kind: 'cell'; cell: OpenCell };

/** One committed edit: a drag, a value however many keys it took, an import, a cell of the map. */
export interface Entry {
  readonly id: string;
  origin: Origin;
  /** As the reader wrote it, which may be wrong. */
  scenario: Scenario;
  view: ViewState;
  /** The scenario that it changed, with any default that the edit had to write out. */
  before: Scenario;
  /** The engine has planned it as it stands. */
  answered: boolean;
  /** The scenario for which the user's own layout was stated, and whether it has been carried over. */
  baseline?: { statedFor: Scenario; carried: boolean } | undefined;
  /** What else the edit changed, for the reader. */
  notice?: string | undefined;
}

const MAX_ENTRIES = 200;

/** The edits of one element, oldest first. Undo, Back, an import and a map cell all read it. */
export class History {
  private entries: Entry[] = [];
  private at = -1;

  /** Undefined only until a scenario is opened. */
  get current(): Entry | undefined {
    return this.entries[this.at];
  }

  /** Up to the current entry, and with it. */
  get past(): Entry[] {
    return this.entries.slice(0, this.at + 1);
  }

  get all(): readonly Entry[] {
    return this.entries;
  }

  /** The entry so many steps ahead, or behind. */
  peek(steps: number): Entry | undefined {
    return this.entries[this.at + steps];
  }

  /** False where the scenario is as it was. Otherwise what was undone can no longer be redone. */
  add(origin: Origin, scenario: Scenario, view: ViewState, opened?: Scenario): boolean {
    const { current } = this;
    const plain = origin.kind === 'edit' || origin.kind === 'opened';
    const leavesCell = origin.kind === 'opened' && current?.origin.kind === 'cell';
    if (current && plain && !leavesCell && same(scenario, current.scenario)) {
      current.view = view;
      return false;
    }
    const entry: Entry = {
      // The browser keeps ids over a reload, so a counter would repeat them.
      id: Math.random().toString(36).slice(2),
      origin,
      scenario,
      view,
      before: opened ?? current?.scenario ?? scenario,
      answered: false,
      baseline: current && baselineToCarry(current, origin, scenario),
    };
    this.entries = [...this.past, entry].slice(-MAX_ENTRIES);
    this.at = this.entries.length - 1;
    return true;
  }

  /** The values on the way, such as 2 and 25 before 256, leave no mark on the user's own layout. */
  amend(scenario: Scenario, view: ViewState): void {
    const entry = this.current as Entry;
    const statesOwn = !same(scenario.baseline, entry.scenario.baseline);
    const statedFor = statesOwn ? undefined : entry.baseline?.statedFor;
    entry.baseline = statedFor && { statedFor, carried: false };
    entry.scenario = statedFor ? withValue(scenario, 'baseline', statedFor.baseline) : scenario;
    entry.view = view;
    entry.answered = false;
  }

  /** Corrects every scenario that it holds. */
  rewrite(corrected: (scenario: Scenario) => Scenario): void {
    for (const entry of this.entries) {
      [entry.scenario, entry.before] = [corrected(entry.scenario), corrected(entry.before)];
      if (entry.baseline) entry.baseline.statedFor = corrected(entry.baseline.statedFor);
    }
  }

  /** The edit that made `field` wrong: the last of it, or else the first to have had no answer. */
  culpritOf(field: string): Entry | undefined {
    const edits = this.past.slice(1);
    const suspects = edits.slice(edits.findLastIndex(({ answered }) => answered) + 1);
    const edited = ({ origin }: Entry): boolean =>
      origin.kind === 'edit' && origin.path !== undefined && isWithin(field, origin.path);
    return suspects.findLast(edited) ?? suspects[0];
  }

  moveTo(entry: Entry): void {
    this.at = this.entries.indexOf(entry);
  }

  /** Takes one past edit out, and keeps those made since. */
  remove(entry: Entry): void {
    const { past } = this;
    for (const later of past.slice(past.indexOf(entry) + 1)) {
      later.before = rebase(entry.scenario, entry.before, later.before);
      later.scenario = rebase(entry.scenario, entry.before, later.scenario);
    }
    this.entries = past.filter((other) => other !== entry);
    this.at = this.entries.length - 1;
  }
}
