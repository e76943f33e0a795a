import { css, html, nothing, type TemplateResult } from 'lit';
import { clusterPanel } from '../../charts/scenes/cluster.ts';
import { packingPanel } from '../../charts/scenes/packing.ts';
import { timelinePanel } from '../../charts/scenes/timeline.ts';
import { define } from '../define.ts';
import { control, parseControls } from '../fields/controls.ts';
import { livePanel } from '../figure/panel.ts';
import { retryButton } from '../frame/retry.ts';
import { mount } from '../mount.ts';
import { Latest } from '../state/latest.ts';
import type { Report } from '../state/store.ts';
import { View } from '../view.ts';
import type { TermName } from '../wording/glossary.ts';
import { glossed } from '../wording/words.ts';
import { type Facts, factsOf } from './facts.ts';
import type { Step } from './steps.ts';

/** One step of the story: its words, its controls and its figure, on a store of its own. */
class StepView extends View {
  static override properties = { step: { attribute: false } };
  declare step: Step;
  override eager = true;

  private readonly facts = new Latest<Facts>(() => this.requestUpdate());
  private factsAbout: Report | undefined;
  private readonly placed = this.ask('placement', () =>
    this.step.figure === 'cluster' ? { ...this.workload, layout: this.layout } : undefined,
  );

  static override styles = [
    View.styles,
    css`
      :host { container-type: inline-size; }
      .step { display: grid; gap: 20px 48px; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); }
      .prose { font-size: 17px; }
      .callout { margin: 16px 0 20px; }
      .note { margin-bottom: 6px; }
      ss-mount + ss-mount { margin-top: 16px; }
      .finding { min-height: 4.65em; }
      .fields { margin: 0 0 20px; gap: 8px 20px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 160px), 1fr)); }
      @container (width < 760px) { .step { grid-template-columns: minmax(0, 1fr); gap: 0; } }
    `,
  ];

  private figure(): unknown {
    const { figure } = this.step;
    const { seen, theme } = this;
    if (figure === 'cluster')
      return this.placed.show((placement) => livePanel(clusterPanel(seen, placement), theme));
    const { run, packed } = this.facts.result ?? {};
    if (figure === 'packing') return packed && livePanel(packingPanel(seen, packed), theme);
    if (figure === 'timeline') return run && livePanel(timelinePanel(seen, run), theme);
    return mount(figure, this.store);
  }

  protected override willUpdate(): void {
    const { store, step } = this;
    const { report } = store;
    if (!report || report === this.factsAbout) return;
    this.factsAbout = report;
    this.facts.ask((signal) =>
      factsOf(report, step.needs, (command, request) =>
        store.engine.call(command, request, { signal }),
      ),
    );
  }

  protected draw(): TemplateResult {
    const { step, store, facts } = this;
    const seen = new Set<TermName>();
    const problem = store.problem ?? facts.problem;
    const finding = facts.result ? step.finding(facts.result) : '';
    return html`<div class="step">
      <div>
        <p class="prose">${glossed(step.idea, seen)}</p>
        <div class="callout"><p class="prose finding" aria-live="polite">${glossed(finding, seen)}</p></div>
        ${problem?.field === '' ? html`<p class="problem" role="alert">${problem.message} ${retryButton(problem)}</p>` : nothing}
        <p class="note">${step.invitation}</p>
        <div class="fields">${parseControls(step.controls).map((request) => control(store, request))}</div>
      </div>
      <div>${this.figure()}${step.second && mount(step.second, store)}</div>
    </div>`;
  }
}

define('ss-step', StepView);
