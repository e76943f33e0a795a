import { type CSSResultGroup, LitElement, type PropertyDeclarations } from 'lit';
import { layoutOf, type Seen, workloadOf } from '../charts/scenes/seen.ts';
import type { ThemeName } from '../charts/theme.ts';
import type { CommandName } from '../engine/types/commands.ts';
import type { LayoutRequest } from '../engine/types/layout.ts';
import type { Scenario } from '../engine/types/scenario.ts';
import { stillDuringDrags } from './fields/grip.ts';
import { type Answer, type Question, StandingAnswer } from './state/answer.ts';
import { seenIn } from './state/source.ts';
import type { Change, Report, Store } from './state/store.ts';
import { baseStyles } from './style/styles.ts';

const CATCH_UP_GAP_MS = 40;
let catchingUp = Promise.resolve();

/**
 * A part of the page that is a function of the store. Off screen it neither draws nor asks the
 * engine anything until the reader pauses, so a drag pays only for what can be seen.
 */
export abstract class View extends LitElement {
  static override properties: PropertyDeclarations = { store: { attribute: false } };
  static override styles: CSSResultGroup = baseStyles;
  declare store: Store;
  /** Draws its first picture without waiting to be seen. */
  eager = false;

  private onScreen = false;
  private stale = false;
  private measuredHeight = 0;
  private unsubscribe: (() => void) | undefined;

  private readonly sight = new IntersectionObserver((entries) => {
    this.onScreen = entries.at(-1)?.isIntersecting ?? false;
    if (this.onScreen && this.stale) this.requestUpdate();
  });

  private readonly size = new ResizeObserver(([entry]) => {
    this.measuredHeight = entry?.contentRect.height ?? 0;
  });

  /** Takes the element's `controls` attribute, and throws if it is wrong. */
  configure?(controls: string): void;

  /** Called only once there is a report. */
  protected abstract draw(report: Report): unknown;

  protected get report(): Report {
    return this.store.report as Report;
  }

  /** What the view's scene reads its settings from. */
  protected get seen(): Seen {
    return seenIn(this.store, this.report);
  }

  protected get phase(): number {
    return this.store.phase;
  }

  protected get theme(): ThemeName {
    return this.store.theme;
  }

  /** The start of a request about the selected phase. */
  protected get workload(): { scenario: Scenario; phase: number } {
    return workloadOf(this.seen);
  }

  /** The layout that the reader chose, or else the plan's for the selected phase. */
  protected get layout(): LayoutRequest {
    return layoutOf(this.seen);
  }

  /** A question that returns undefined is not asked. */
  protected ask<Name extends CommandName>(command: Name, question: Question<Name>): Answer<Name> {
    return new StandingAnswer(this, question, (request, work) =>
      this.store.engine.call(command, request, work),
    );
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.unsubscribe = this.store.subscribe((change) => this.follow(change));
    this.sight.observe(this);
    this.size.observe(this);
    stillDuringDrags.add(this);
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.unsubscribe?.();
    this.sight.disconnect();
    this.size.disconnect();
    stillDuringDrags.delete(this);
  }

  /** An edit changes nothing that a view draws until its answer arrives. */
  protected follow({ kind }: Change): void {
    if (kind === 'settled') this.catchUp();
    else if (kind !== 'edit' && kind !== 'scenario') this.requestUpdate();
  }

  /** During a drag a view may grow but not shrink, so that a slider below it does not jitter. */
  private holdHeight(): void {
    this.style.minHeight = this.store.dragging ? `${this.measuredHeight}px` : '';
  }

  /** One view to a task, so that the page stays responsive while they all redraw. */
  private catchUp(): void {
    this.holdHeight();
    if (!this.stale) return;
    catchingUp = catchingUp.then(() => {
      if (this.stale) this.requestUpdate();
      return new Promise((resolve) => setTimeout(resolve, CATCH_UP_GAP_MS));
    });
  }

  protected override shouldUpdate(): boolean {
    const wanted = this.onScreen || this.store.settled || (this.eager && !this.hasUpdated);
    this.stale = !this.store.report || !wanted;
    return !this.stale;
  }

  protected override render(): unknown {
    this.toggleAttribute('data-drawn', true);
    this.holdHeight();
    return this.draw(this.report);
  }
}
