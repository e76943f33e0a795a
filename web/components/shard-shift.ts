import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { engine } from '../engine/client.ts';
import type { Catalog } from '../engine/types/catalog.ts';
import type { InputProblem } from '../engine/types/commands.ts';
import type { Scenario } from '../engine/types/scenario.ts';
import { define } from './define.ts';
import { onRelease } from './fields/release.ts';
import { footer, planningLine, versionNotice } from './frame/frame-parts.ts';
import { frameStyles } from './frame/frame-styles.ts';
import { HostTheme } from './frame/host-theme.ts';
import { retryButton } from './frame/retry.ts';
import { Latest } from './state/latest.ts';
import { readSource, type Source } from './state/source.ts';
import { type Change, type Report, Store, type ViewState } from './state/store.ts';
import type { View } from './view.ts';
import { createView } from './views/registry.ts';

export interface ChangeDetail {
  scenario: Scenario;
  view: ViewState;
  report: Report;
}

const DEFAULT_VIEWS = 'throughput morph';

/** There once an element has named a group. It brings every control's code with it. */
let groups: typeof import('./state/group.ts') | undefined;
let catalog: Promise<Catalog> | undefined;

function sharedCatalog(): Promise<Catalog> {
  catalog ??= engine.call('catalog', {}).catch((error) => {
    catalog = undefined;
    throw error;
  });
  return catalog;
}

/** `<shard-shift>`: a scenario, the views of it that an author picks, and the reader's controls. */
export class ShardShift extends LitElement {
  static override properties = {
    scenario: {},
    view: {},
    controls: {},
    theme: {},
    group: {},
    site: {},
    standalone: { type: Boolean },
    near: { state: true },
  };
  static override styles = frameStyles;
  /** The explorer that "Open in Shardshift" leads to, where an element names none. */
  static defaultSite: string | undefined;

  declare scenario: Source;
  declare view: string | null | undefined;
  declare controls: string | null | undefined;
  declare theme: 'auto' | 'light' | 'dark' | undefined;
  declare group: string | null | undefined;
  declare site: string | null | undefined;
  /** The element is the whole page: it has no frame, and starts at once. */
  declare standalone: boolean | undefined;
  declare private near: boolean | undefined;

  /** There once the engine has loaded. */
  store: Store | undefined;
  private announced: { report: Report; view: ViewState } | undefined;
  private leaveGroup: (() => void) | undefined;
  private readonly hostTheme = new HostTheme(this);
  /** Its result is the engine version that made the scenario, if that is known. */
  private readonly opening = new Latest<string | undefined>(() => this.requestUpdate());
  private readonly views = new Latest<View[]>(() => this.requestUpdate());
  private readonly approach = new IntersectionObserver(
    (entries) => {
      this.near ||= entries.some((entry) => entry.isIntersecting);
    },
    { rootMargin: '600px' },
  );

  get report(): Report | undefined {
    return this.opening.problem ? undefined : this.store?.report;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.dataset.state ??= 'loading';
    this.near ||= this.standalone;
    this.approach.observe(this);
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.approach.disconnect();
    this.leave();
  }

  private leave(): void {
    this.leaveGroup?.();
    this.leaveGroup = undefined;
  }

  private async startStore(): Promise<Store> {
    const loaded = await sharedCatalog();
    if (!this.store) {
      this.store = new Store(engine, loaded);
      this.store.ownsPage = Boolean(this.standalone);
      this.store.subscribe((change) => this.follow(change));
    }
    return this.store;
  }

  private open(): void {
    const { scenario: source } = this;
    this.opening.ask(async () => {
      const store = await this.startStore();
      const { scenario, view, engine_version } = await readSource(source, store);
      // Were it wrong, the answer to the scenario before it must not stand in.
      await engine.call('scenario', { scenario });
      store.replace(scenario, view);
      return engine_version ?? scenario.engine_version;
    });
  }

  private loadViews(): void {
    const names = (this.view ?? DEFAULT_VIEWS).split(/[\s,]+/).filter(Boolean);
    if (this.controls?.trim() && !names.includes('controls')) names.push('controls');
    this.views.ask(async () => {
      // The views' code and the engine load side by side.
      const [store, ...views] = await Promise.all([this.startStore(), ...names.map(createView)]);
      if (this.group) groups ??= await import('./state/group.ts');
      for (const view of views) view.configure?.(this.controls ?? '');
      return views.map((view) => Object.assign(view, { store, eager: true }));
    });
  }

  private follow({ kind }: Change): void {
    // Another scenario is of this engine's making.
    if (kind === 'scenario' && !this.opening.pending) this.opening.result = undefined;
    if (this.store?.pending) this.dataset.state = 'loading';
    if (kind !== 'settled') this.requestUpdate();
  }

  private press(): void {
    const { store } = this;
    if (!store) return;
    store.dragging = true;
    onRelease(() => store.endDrag());
  }

  private get problem(): InputProblem | undefined {
    return this.opening.problem ?? this.views.problem ?? this.store?.problem;
  }

  private get dark(): boolean {
    const chosen = this.theme === 'light' || this.theme === 'dark';
    return (chosen ? this.theme : this.hostTheme.current) === 'dark';
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!this.near) return;
    const starts = changed.has('near');
    if (starts || changed.has('scenario')) this.open();
    const lacksGroups = changed.has('group') && this.group && !groups;
    if (starts || lacksGroups || changed.has('view') || changed.has('controls')) this.loadViews();
    if (changed.has('group')) this.leave();
    if (this.group && this.isConnected && this.store?.report) {
      this.leaveGroup ??= groups?.joinGroup(this.group, this.store);
    }
    this.store?.setTheme(this.dark ? 'dark' : 'light');
  }

  protected override updated(): void {
    const { report, store, problem } = this;
    const busy = this.opening.pending || this.views.pending || store?.pending;
    const answered = store?.answer.cancelled ? 'cancelled' : report ? 'ready' : 'loading';
    this.dataset.state = busy ? 'loading' : problem ? 'error' : answered;
    if (!report || !store) return;
    if (this.announced?.report === report && this.announced.view === store.view) return;
    this.announced = { report, view: store.view };
    const detail: ChangeDetail = { scenario: report.scenario, view: store.view, report };
    this.dispatchEvent(
      new CustomEvent('shard-shift-change', { detail, bubbles: true, composed: true }),
    );
  }

  /** A page that has nothing to show needs a way on. */
  private startAgainButton(): TemplateResult | typeof nothing {
    const startAgain = (): void => {
      this.scenario = '';
    };
    return this.standalone
      ? html`<button @click=${startAgain}>Open the first example</button>`
      : nothing;
  }

  private failure(problem: InputProblem): TemplateResult {
    const { field, message } = problem;
    return html`<div class="notice" role="alert">
      <p>${field ? 'Shardshift cannot show this. ' : ''}${message}</p>
      ${retryButton(problem)}
      ${field ? this.startAgainButton() : nothing}
    </div>`;
  }

  protected override render(): TemplateResult {
    const { report, store, problem } = this;
    const views = report && !this.views.problem && this.views.result;
    // Once there is an answer, a bad value is reported beside the field that holds it.
    const failure = problem && (!views || !problem.field) ? problem : undefined;
    const classes = `frame ${this.dark ? 'dark' : ''} ${this.standalone ? '' : 'guest'}`;
    // The explorer has a status line of its own for this.
    const explores = this.views.result?.some(({ localName }) => localName === 'ss-explorer-view');
    const planning = store && !(views && explores) ? planningLine(store) : nothing;
    return html`${views ? nothing : html`<slot></slot>`}
      <div class=${classes} lang="en" ?hidden=${!views && !failure && planning === nothing} @pointerdown=${this.press}>
        ${failure && this.failure(failure)}
        ${
          views && store
            ? html`${versionNotice(store, this.opening.result)}
                <div class="views">${views}</div>
                ${this.standalone ? nothing : footer(store, report, this.site ?? ShardShift.defaultSite)}`
            : nothing
        }
        ${
          planning === nothing
            ? nothing
            : html`<div class="notice planning">${planning}
          ${store?.answer.cancelled && !report ? this.startAgainButton() : nothing}</div>`
        }
      </div>`;
  }
}

define('shard-shift', ShardShift);

declare global {
  interface HTMLElementTagNameMap {
    'shard-shift': ShardShift;
  }
  interface GlobalEventHandlersEventMap {
    'shard-shift-change': CustomEvent<ChangeDetail>;
  }
}
