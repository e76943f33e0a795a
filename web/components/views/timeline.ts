import { css, html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { formatDuration } from '../../charts/format.ts';
import { chosenMoment } from '../../charts/scenes/playhead.ts';
import { timelinePanel } from '../../charts/scenes/timeline.ts';
import { POLICY_LABELS } from '../../charts/theme.ts';
import { MOMENTS, momentAt, secondsOfMoment, stateAt } from '../../charts/timeline/moment.ts';
import { captionOf } from '../../charts/timeline/timeline.ts';
import type { SimulateReport, Timeline } from '../../engine/types/simulate.ts';
import { control } from '../fields/controls.ts';
import { ChartView } from '../figure/chart-view.ts';
import { askSimulation } from '../figure/simulation.ts';
import '../figure/switch-log.ts';

const STEP_MS = 100;
const NO_FAULT = 'none';
/** Less is often hidden behind compute. */
const FIRST_FACTOR = 16;
const SLIDERS = ['noise', 'switch', 'threshold', 'dwell'] as const;
/** Beside a fault there is no lane of hysteresis to set. */
const FAULT_SLIDERS = ['fault_factor', 'noise', 'switch'] as const;

export default class TimelineView extends ChartView {
  static override styles = [
    ...ChartView.styles,
    css`
      .fields { grid-template-columns: repeat(auto-fit, minmax(min(100%, 196px), 1fr)); }
      .player { display: flex; gap: 12px; align-items: center; margin-bottom: 10px; }
      .player button { flex: none; width: 72px; }
      .clock { flex: none; width: 72px; font-size: 13px; font-variant-numeric: tabular-nums;
        text-align: right; }
      dl { display: grid; gap: 2px 24px; margin: 10px 0 0; font-size: 13px;
        grid-template-columns: repeat(auto-fill, minmax(min(100%, 300px), 1fr)); }
      dl div { display: flex; gap: 8px; }
      dt { flex: none; width: 88px; color: var(--ss-muted); }
      dd { margin: 0; }
      ss-switch-log { margin-top: 20px; }
    `,
  ];

  private readonly simulation = askSimulation(this);
  /** Kept while a new run is simulated, so that the choice does not empty. */
  private faultKinds: SimulateReport['fault_kinds'] = [];
  private player: ReturnType<typeof setInterval> | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.pause();
  }

  private position(timeline: Timeline): number | undefined {
    const moment = chosenMoment(this.store);
    return moment === undefined ? undefined : momentAt(timeline, moment);
  }

  private seek(timeline: Timeline, index: number): void {
    this.store.setView({ moment: secondsOfMoment(timeline, index) });
  }

  private pause(): void {
    clearInterval(this.player);
    this.player = undefined;
    this.requestUpdate();
  }

  private play(from: Timeline): void {
    if ((this.position(from) ?? MOMENTS) >= MOMENTS - 1) this.seek(from, 0);
    this.player = setInterval(() => {
      const timeline = this.simulation.result?.timeline;
      const next = ((timeline && this.position(timeline)) ?? MOMENTS) + 1;
      if (timeline && next < MOMENTS) this.seek(timeline, next);
      else this.pause();
    }, STEP_MS);
    this.requestUpdate();
  }

  private drawRun(report: SimulateReport): TemplateResult {
    const { timeline } = report;
    const panel = timelinePanel(this.seen, report);
    if (!timeline?.seconds) return this.panel(panel);
    const moment = chosenMoment(this.store);
    const onSelect = (index: number): void => {
      this.pause();
      this.seek(timeline, index);
    };
    const clock = formatDuration(moment ?? 0);
    const states = (seconds: number): TemplateResult[] =>
      timeline.lanes.map(
        (lane) =>
          html`<div><dt>${POLICY_LABELS[lane.policy]}</dt><dd>${stateAt(timeline, lane, seconds)}</dd></div>`,
      );
    return html`<div class="player">
        <button @click=${() => (this.player ? this.pause() : this.play(timeline))}>${this.player ? 'Pause' : 'Play'}</button>
        <input type="range" max=${MOMENTS - 1} aria-label="Moment of the run" aria-valuetext=${clock}
          .value=${live(String(panel.selection ?? 0))}
          @input=${({ target }: Event) => onSelect((target as HTMLInputElement).valueAsNumber)}>
        <span class="clock">${clock}</span>
      </div>
      ${this.panel(panel, { onSelect, caption: captionOf(report) })}
      ${moment === undefined ? nothing : html`<dl>${states(moment)}</dl>`}
      <ss-switch-log .store=${this.store} .simulation=${report}></ss-switch-log>`;
  }

  private faultChoice(): TemplateResult {
    const { store } = this;
    this.faultKinds = this.simulation.result?.fault_kinds ?? this.faultKinds;
    const options = [
      { value: NO_FAULT, label: 'None' },
      ...this.faultKinds.map(({ kind, label }) => ({ value: kind, label: `Slow: ${label}` })),
    ];
    const fault = store.scenario.controller?.fault;
    const choose = ({ detail: kind }: CustomEvent<string>): void => {
      store.set(
        'controller.fault',
        kind === NO_FAULT ? undefined : { factor: FIRST_FACTOR, ...fault, kind },
      );
      store.endEdit();
    };
    return html`<ss-choice label="Hidden fault" .options=${options} .other=${fault?.kind}
      .value=${live(fault ? store.get('controller.fault.kind') : NO_FAULT)} @change=${choose}></ss-choice>`;
  }

  protected draw(): TemplateResult {
    const sliders = this.store.scenario.controller?.fault ? FAULT_SLIDERS : SLIDERS;
    const fields = repeat(sliders, String, (name) => control(this.store, { name }));
    return html`<div class="fields">${this.faultChoice()}${fields}</div>
      ${this.simulation.show((report) => this.drawRun(report))}`;
  }
}
