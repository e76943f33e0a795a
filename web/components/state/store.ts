import { openTabs, phaseOf, pinsOf, type ViewState } from '../../charts/scenes/seen.ts';
import type { ThemeName } from '../../charts/theme.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Catalog } from '../../engine/types/catalog.ts';
import type { InputProblem } from '../../engine/types/commands.ts';
import type { LayoutRequest } from '../../engine/types/layout.ts';
import type { PlanReport } from '../../engine/types/plan.ts';
import type { Scenario, ScenarioReport } from '../../engine/types/scenario.ts';
import { withBaselineCarried } from './baseline.ts';
import { type Entry, History, type Origin } from './history.ts';
import { Latest } from './latest.ts';
import { mergePatch, valueAt, withValue } from './paths.ts';
import { defaultsFor, withPresetOpened } from './presets.ts';

export type { ViewState };

export interface Report {
  /** The scenario that this answers, as it was written. */
  scenario: Scenario;
  resolved: ScenarioReport;
  plan: PlanReport;
  /** It was made during a drag, and lacks the break-even cost until the pointer lifts. */
  partial: boolean;
}

export type Change =
  | { kind: 'edit'; path: string; value: unknown }
  | { kind: 'view'; view: ViewState }
  | { kind: 'scenario' | 'answer' | 'theme' | 'settled' };

/** What else an edit moves. `before` answers the scenario from before the edit's first key. */
export type SideEdit = (edited: Scenario, value: unknown, before: Report) => Scenario;

const SETTLE_MS = 600;
/** An edit of anything else may leave no place for the layout that the reader chose. */
const KEEPS_LAYOUT = /^(teaching|switch|controller|price|calibration|cluster\.(accelerator|inter))/;

const NO_SCENARIO: Scenario = { version: 1 };

/** The part of a view that points into its scenario, and goes wherever that goes. */
export function selectionOf(view: ViewState): ViewState {
  const { phase, layout, moment, length, pins, launch, launched, measured_run } = view;
  return { phase, layout, moment, length, pins, launch, launched, measured_run };
}

function defined(view: ViewState): ViewState {
  return Object.fromEntries(Object.entries(view).filter(([, value]) => value !== undefined));
}

/** All the state of one element: the history of its scenario and view, and the engine's answer. */
export class Store {
  readonly history = new History();
  theme: ThemeName = 'light';
  /** The reader has paused, so views off screen may catch up. */
  settled = false;
  /** A pointer is held down, so the edits that follow belong to one gesture. */
  dragging = false;
  /** The element is the whole page and no guest, so its views may scroll it. */
  ownsPage = false;
  readonly engine: Engine;
  readonly catalog: Catalog;
  /** The planning of the scenario. Cancelling it leaves the edit, beside the answer before it. */
  readonly answer = new Latest<Report>(() => this.follow());
  private readonly listeners = new Set<(change: Change) => void>();
  /** The path of the edit under way, which more keys or more of a drag only amend. */
  private editedPath: string | undefined;
  /** The answer from before the newest entry, where that is a field's edit. */
  private reportBefore: Report | undefined;
  private readonly awaited = new Set<Promise<unknown>>();
  private askedPartly = false;
  private settleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(engine: Engine, catalog: Catalog) {
    this.engine = engine;
    this.catalog = catalog;
  }

  /** As the reader wrote it, which may be wrong. */
  get scenario(): Scenario {
    return this.history.current?.scenario ?? NO_SCENARIO;
  }

  get view(): ViewState {
    return this.history.current?.view ?? {};
  }

  /** The last good answer. */
  get report(): Report | undefined {
    return this.answer.result;
  }

  get problem(): InputProblem | undefined {
    return this.answer.problem;
  }

  get pending(): boolean {
    return this.answer.pending || this.awaited.size > 0;
  }

  /** The selected phase. At first it is the last one, where memory is tightest. */
  get phase(): number {
    return this.report ? phaseOf({ plan: this.report.plan, view: this.view }) : 0;
  }

  /** At most two, whatever a link holds. */
  get pins(): LayoutRequest[] {
    return pinsOf(this);
  }

  /** Returns the function that ends the subscription. */
  subscribe(listener: (change: Change) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** The value as written, or else its default. */
  get(path: string): unknown {
    return valueAt(this.scenario, path) ?? this.resolved(path);
  }

  /** The value as the engine last read it. */
  resolved(path: string): unknown {
    const { report } = this;
    const value = report && valueAt(defaultsFor(path, report.resolved), path);
    // A fitted restart has no default of its own: it is what the plan predicts.
    const predicted = path === 'switch.restart_seconds' && report?.plan.verdict.restart;
    return value ?? (predicted ? Math.round(predicted.seconds.expected) : undefined);
  }

  /** Undefined restores the default. Edits of one path are one edit, until `endEdit`. */
  set(path: string, value: unknown, sideEdit?: SideEdit): void {
    this.write(path, value, sideEdit);
    this.changed({ kind: 'edit', path, value });
  }

  /**
   * Sets a value that the engine has yet to read. `standIn` holds its place, so that it keeps its
   * turn among edits and undos; it stays if the reading fails, and the plan then names the field.
   */
  setOnceRead(path: string, standIn: string, reading: Promise<unknown>, sideEdit?: SideEdit): void {
    this.write(path, standIn);
    const before = this.reportBefore;
    const settle = (value: unknown): void => {
      const read = (scenario: Scenario): Scenario => {
        if (valueAt(scenario, path) !== standIn) return scenario;
        const edited = withValue(scenario, path, value);
        return sideEdit && before ? sideEdit(edited, value, before) : edited;
      };
      const stands = valueAt(this.scenario, path) === standIn;
      this.history.rewrite(read);
      if (stands) this.emit({ kind: 'edit', path, value });
    };
    this.waitFor(reading.then(settle));
    this.ask();
  }

  /** Keeps the store pending, and the plan waiting, until work that may edit it is done. */
  waitFor(work: Promise<unknown>): void {
    const done = work
      .catch(() => {})
      .then(() => {
        this.awaited.delete(done);
        this.emit({ kind: 'answer' });
      });
    this.awaited.add(done);
    this.emit({ kind: 'answer' });
  }

  /** The next edit is a new one, also if it is of the same path. */
  endEdit(): void {
    this.editedPath = undefined;
  }

  /** Applies a JSON merge patch. An empty one only asks the engine again. */
  patch(patch: object): void {
    const view = this.viewAfterEditOf(Object.keys(patch));
    this.history.add({ kind: 'edit' }, mergePatch(this.scenario, patch), view);
    this.moved();
  }

  /** Without a view, only the open tabs stay. */
  replace(scenario: Scenario, view?: ViewState, origin: Origin = { kind: 'opened' }): void {
    const tabs = openTabs(this.view);
    this.history.add(
      origin,
      scenario,
      defined(view ?? { tabs: tabs.length > 0 ? tabs : undefined }),
    );
    this.moved();
  }

  /** Goes to an entry as it was left, as Back does. */
  restore(entry: Entry): void {
    this.history.moveTo(entry);
    this.moved();
  }

  /** Takes back the last edit, or with -1 makes it again. The reader's tabs and settings stay. */
  undo(steps = 1): void {
    const entry = this.history.peek(-steps);
    if (entry) this.restoreUnder(this.view, entry);
  }

  /** Takes back the edit that the engine refuses, and no other. */
  undoProblem(): void {
    const { history, view } = this;
    const culprit = history.culpritOf(this.problem?.field ?? '');
    if (!culprit) return;
    history.remove(culprit);
    this.restoreUnder(view, history.current as Entry);
  }

  /** Undefined removes a key. A layout or moment chosen in one phase does not follow to another. */
  setView(view: ViewState): void {
    const leaves =
      'phase' in view && view.phase !== this.phase
        ? { layout: undefined, moment: undefined, length: undefined }
        : {};
    // A newly chosen layout's launch is the one to show.
    const relaunches = view.layout ? { launch: undefined } : {};
    const { current } = this.history;
    if (current) current.view = defined({ ...current.view, ...leaves, ...relaunches, ...view });
    this.emit({ kind: 'view', view });
  }

  /** The pointer has lifted, so what was skipped to keep up with it is worked out. */
  endDrag(): void {
    this.dragging = false;
    if (this.askedPartly) this.changed({ kind: 'answer' });
  }

  setTheme(theme: ThemeName): void {
    if (theme === this.theme) return;
    this.theme = theme;
    this.emit({ kind: 'theme' });
  }

  private restoreUnder(view: ViewState, entry: Entry): void {
    entry.view = defined({ ...view, ...selectionOf(entry.view) });
    this.restore(entry);
  }

  private viewAfterEditOf(paths: string[]): ViewState {
    const { layout, launched, ...rest } = this.view;
    const keeps = paths.every((path) => KEEPS_LAYOUT.test(path));
    return keeps || !(layout || launched) ? this.view : rest;
  }

  private write(path: string, value: unknown, sideEdit?: SideEdit): void {
    const resolved = this.report?.resolved;
    const opened = resolved ? withPresetOpened(this.scenario, path, resolved) : this.scenario;
    const withAtPath = (written: unknown): Scenario =>
      withValue(opened, path, written, resolved?.scenario);
    const before = this.editedPath === path ? this.reportBefore : this.report;
    const scenario =
      sideEdit && before ? sideEdit(withAtPath(value), value, before) : withAtPath(value);
    const view = this.viewAfterEditOf([path]);
    if (this.editedPath === path) {
      this.history.amend(scenario, view);
      return;
    }
    // An item of a default list has no unset state to go back to.
    const former = valueAt(opened, path) ?? (path.includes('[') ? this.resolved(path) : undefined);
    const added = this.history.add({ kind: 'edit', path }, scenario, view, withAtPath(former));
    this.editedPath = added ? path : undefined;
    this.reportBefore = this.report;
  }

  /** After any change of the history but a field's. */
  private moved(): void {
    this.editedPath = this.reportBefore = undefined;
    this.changed({ kind: 'scenario' });
  }

  private changed(change: Change): void {
    this.ask();
    this.emit(change);
  }

  private ask(): void {
    const partial = this.dragging;
    this.askedPartly = partial;
    this.answer.ask(async (signal, onProgress) => {
      while (this.awaited.size > 0) await Promise.all(this.awaited);
      const entry = this.history.current as Entry;
      const scenario = await withBaselineCarried(this.engine, entry, signal);
      const [resolved, plan] = await Promise.all([
        this.engine.call('scenario', { scenario }, { signal }),
        this.engine.call(
          'plan',
          { scenario, break_even: !partial, margin_cost: !partial },
          { signal, onProgress },
        ),
      ]);
      entry.answered ||= entry.scenario === scenario;
      return { scenario, resolved, plan, partial };
    });
  }

  /** A refused value shows the answer from before the edit, and not that of its first few keys. */
  private follow(): void {
    const before = this.reportBefore;
    if (before && this.problem?.field && !this.pending) this.answer.result = before;
    this.emit({ kind: 'answer' });
  }

  private emit(change: Change): void {
    this.settled = change.kind === 'settled';
    if (!this.settled) this.awaitPause();
    for (const listener of [...this.listeners]) listener(change);
  }

  private awaitPause(): void {
    clearTimeout(this.settleTimer);
    this.settleTimer = setTimeout(() => {
      if (this.dragging || this.pending) this.awaitPause();
      else this.emit({ kind: 'settled' });
    }, SETTLE_MS);
  }
}
