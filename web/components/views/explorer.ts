import { html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { openTabs } from '../../charts/scenes/seen.ts';
import { land } from '../explorer/landing.ts';
import '../fields/choice-field.ts';
import { masthead, mastheadStyles } from '../explorer/masthead.ts';
import { phaseChoice } from '../fields/controls.ts';
import '../explorer/question.ts';
import { lead } from '../explorer/captions.ts';
import { firstScreen, showsSwitching } from '../explorer/first-screen.ts';
import type { QuestionSection } from '../explorer/question.ts';
import { questionsFor } from '../explorer/questions.ts';
import { status, undoButtons } from '../explorer/status.ts';
import { explorerStyles } from '../explorer/styles.ts';
import { mount } from '../mount.ts';
import { sharingButtons } from '../share/buttons.ts';
import { isOfflineCopy } from '../share/site-address.ts';
import type { Change } from '../state/store.ts';
import { View } from '../view.ts';

const FIRST_SCREEN = ['verdict', 'beside', 'throughput', 'morph', 'ladder'];

/** The whole page: the answer first, and then the reader's questions in turn. */
export default class ExplorerView extends View {
  static override styles = [View.styles, mastheadStyles, explorerStyles];

  private editing = false;
  private linkArrives = false;
  private opener: HTMLElement | undefined;
  private reading: Element | undefined;
  private readonly readingLine = new IntersectionObserver(
    (entries) => {
      this.reading = entries.findLast((entry) => entry.isIntersecting)?.target ?? this.reading;
      this.requestUpdate();
    },
    { rootMargin: '-30% 0px -69%' },
  );

  private get sections(): QuestionSection[] {
    return [...this.renderRoot.querySelectorAll<QuestionSection>('ss-question')];
  }

  protected override follow(change: Change): void {
    if (change.kind !== 'settled') this.requestUpdate();
    if (change.kind !== 'answer' || !this.linkArrives) return;
    this.linkArrives = false;
    void this.updateComplete.then(() => this.land());
  }

  protected override updated(): void {
    for (const section of this.sections) this.readingLine.observe(section);
  }

  protected override firstUpdated(): void {
    if (!this.store.ownsPage) return;
    const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if (arrival?.type === 'navigate') this.land();
    // A link that is pasted over this one loads no page, and unlike Back it brings no state.
    addEventListener('popstate', ({ state }) => {
      this.linkArrives = state === null;
    });
  }

  /** A link that names a view or a step of the tour opens at it. */
  private land(): void {
    const { chart, step } = this.store.view;
    if (!chart && !step) return;
    const place = (): Element | null | undefined =>
      this.sections.map((section) => section.placeOf(String(chart))).find(Boolean) ??
      this.renderRoot.querySelector(
        FIRST_SCREEN.includes(String(chart))
          ? `ss-${chart}-view, ss-mount[name="${chart}"]`
          : '.tour',
      );
    land(this, place);
  }

  private async edit(editing: boolean, opener = this.opener): Promise<void> {
    this.editing = editing;
    this.opener = opener;
    this.requestUpdate();
    await this.updateComplete;
    (editing ? this.renderRoot.querySelector<HTMLElement>('aside h2') : opener)?.focus({
      preventScroll: true,
    });
  }

  private editButton(label: string, style = ''): TemplateResult {
    return html`<button class=${style} aria-expanded=${this.editing}
      @click=${({ currentTarget }: Event) => this.edit(!this.editing, currentTarget as HTMLElement)}>${label}</button>`;
  }

  private editor(): TemplateResult {
    return html`<aside aria-labelledby="editor-title"
      @keydown=${({ key }: KeyboardEvent) => key === 'Escape' && this.edit(false)}>
      <div class="row"><h2 id="editor-title" tabindex="-1">The scenario</h2>${undoButtons(this.store)}
        <button @click=${() => this.edit(false)}>Done</button></div>
      ${mount('editor', this.store)}
    </aside>`;
  }

  /** A real run needs the transformer model, whose form has the model and the accelerator. */
  private planRun({ currentTarget }: Event): void {
    const { store } = this;
    if (this.report.plan.cost_model === 'teaching')
      store.replace(store.catalog.examples[1].scenario);
    void this.edit(true, currentTarget as HTMLElement);
  }

  private async startTour(): Promise<void> {
    const { view } = this.store;
    // The tour is now where a link lands, and the tabs stay as they are.
    const tabs = openTabs(view);
    this.store.setView({
      step: view.step ?? 1,
      chart: undefined,
      tabs: tabs.length > 0 ? tabs : undefined,
    });
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>('.tour')?.focus({ preventScroll: true });
    this.renderRoot.querySelector('.tour')?.scrollIntoView();
  }

  private lead(): TemplateResult {
    const { store } = this;
    const fineTune = (): void => {
      const example = store.catalog.examples.find(({ name }) => name === 'qlora-4090');
      if (example) store.replace(example.scenario, {});
    };
    return html`<p class="prose lead">${lead} <button class="link" @click=${this.startTour}>Start with the tour →</button>
      <button class="link" @click=${fineTune}>Fine-tuning? Start here →</button></p>`;
  }

  private doors(): TemplateResult {
    const { store } = this;
    return html`<div class="sides doors">
        <div>
          <h2>New to this?</h2>
          <p class="prose">Six short steps build the idea from nothing. Each is a live figure that you
            can disturb.</p>
          <div class="row"><button @click=${this.startTour}>Take the tour</button>
            <a href="article.html" ?hidden=${!store.ownsPage || isOfflineCopy()}>Or read it as an article</a></div>
        </div>
        <div>
          <h2>Planning a run?</h2>
          <p class="prose">Bring your own files, or <button class="link" @click=${this.planRun}>fill in the form</button>.</p>
          ${mount('import', store)}
        </div>
      </div>
      ${store.view.step ? html`<section class="tour" tabindex="-1" aria-label="The tour">${mount('story', store)}</section>` : nothing}`;
  }

  private bar(): TemplateResult {
    const { sections } = this;
    return html`<nav aria-label="Questions">
      <div class="links">${questionsFor(this.store).map(
        (
          { short },
          index,
        ) => html`<button class="link" aria-current=${Boolean(this.reading) && sections[index] === this.reading}
          @click=${() => this.sections[index]?.reveal()}>${short}</button>`,
      )}</div>
      <div class="tools">${showsSwitching(this.store) ? phaseChoice(this.store, true) : nothing} ${this.editButton('Edit')}</div>
    </nav>`;
  }

  protected draw(): TemplateResult {
    const { store } = this;
    return html`<div class=${this.editing ? 'editing' : ''}>
      <div class="article">
        ${masthead(store, this.editButton('Edit the scenario', 'primary'), sharingButtons(store))}
        ${showsSwitching(store) ? this.lead() : nothing} ${firstScreen(store)}
        ${this.doors()} ${this.bar()}
        ${repeat(
          questionsFor(store),
          ({ short }) => short,
          (question) => html`<ss-question .store=${store} .question=${question}></ss-question>`,
        )}
        <footer>
          <span>Engine ${store.catalog.engine_version}. Every figure is computed in your browser.</span>
        </footer>
      </div>
      ${this.editing ? this.editor() : nothing} ${status(store)}
    </div>`;
  }
}
