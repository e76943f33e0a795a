import { css, html, nothing, type TemplateResult } from 'lit';
import { watchPanel, watchRequest } from '../../charts/scenes/watch.ts';
import { textLimitBytes } from '../../engine/text.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import type { SwitchFlags, WatchReport } from '../../engine/types/watch.ts';
import { ChartView } from '../figure/chart-view.ts';
import '../parts/code-block.ts';
import { statedJob, unstatedJob } from '../parts/logged-job.ts';
import { same } from '../state/rebase.ts';
import { flagStyles, withFlags } from '../wording/flag-words.ts';
import { glossed } from '../wording/words.ts';

const ASK_FOR_LAYOUT =
  'This log gives only its times. Describe the job above, with its layout, or bring its launch script.';

function invitation(): TemplateResult {
  return html`<p class="prose">A log gives your steps against the prediction, and the flags to switch
      if that pays. It may be Megatron’s or torchtitan’s output, a
      <code>trainer_state.json</code>, or a CSV from Weights &amp; Biases or TensorBoard.</p>
    <p class="note">The page reads up to ${textLimitBytes / 2 ** 20} MiB, and uploads nothing.
      <code>shardshift watch</code> follows a log of any size.</p>`;
}

function flagsToSwitch({ text, remove, env, files, notes }: SwitchFlags): TemplateResult {
  const variables = Object.entries(env).map(([name, value]) => `export ${name}=${value}`);
  return html`${text ? html`<ss-code label="Save a checkpoint, and start again with" .text=${text}></ss-code>` : nothing}
    ${variables.length > 0 ? html`<ss-code label="Environment" .text=${variables.join('\n')}></ss-code>` : nothing}
    ${Object.entries(files).map(([name, content]) => html`<ss-code .label=${name} .file=${name} .text=${content}></ss-code>`)}
    <ul class="note">
      ${remove.length > 0 ? html`<li>Remove ${withFlags(remove.join(' '))}.</li>` : nothing}
      ${notes.map((note) => html`<li>${withFlags(note)}</li>`)}
    </ul>`;
}

/** A running job's log against the prediction, and whether to stay or switch from where it ends. */
export default class WatchView extends ChartView {
  static override styles = [
    ...ChartView.styles,
    flagStyles,
    css`
      .prose { margin: 0 0 10px; }
      .detail { max-width: 680px; margin: 0 0 8px; font-size: 15px; }
      .pair { margin: 16px 0 10px; }
      .fields { margin-bottom: 12px; grid-template-columns: repeat(auto-fill, minmax(min(45%, 200px), 1fr)); }
      ss-text { grid-column: span 2; }
      .row { gap: 0 20px; }
      ss-code { display: block; margin-bottom: 10px; }
      ul { margin: 6px 0; padding-left: 18px; overflow-wrap: anywhere; }
    `,
  ];

  private readonly watched = this.ask('watch', () => watchRequest(this.seen));

  /** An edit since the import, as of the layout, leaves the plan calibrated on another job. */
  private recalibration({
    scenario,
    measured,
    assumes_layout,
  }: WatchReport): TemplateResult | typeof nothing {
    const isCurrent = same(scenario.calibration, this.report.scenario.calibration);
    if (!measured || assumes_layout || isCurrent || this.watched.pending) return nothing;
    return html`<p class="note">The rest of the page is not calibrated on this reading of the log.
      <button class="link" @click=${() => this.store.replace(scenario, this.store.view)}>Calibrate it</button></p>`;
  }

  private answer(report: WatchReport): TemplateResult {
    const { text, slowdown, measured, advice, needs, summary } = report;
    const warnings = report.warnings.filter((warning) => warning !== text);
    // Advice on a guess at the layout is none to act on.
    const lacksLayout = report.assumes_layout && advice;
    const flags = advice?.flags;
    return html`${statedJob(report)} ${unstatedJob(this.store, report)}
      <p class="prose" role="status">${lacksLayout ? ASK_FOR_LAYOUT : glossed(text)}</p>
      ${slowdown ? html`<p class="detail ${slowdown.ended_at_step === null ? 'problem' : ''}">${glossed(slowdown.text)}</p>` : nothing}
      ${measured ? html`<p class="detail">${glossed(measured.text)}</p>` : nothing}
      <div class="pair">${this.panel(watchPanel(report))}${flags ? html`<div>${flagsToSwitch(flags)}</div>` : nothing}</div>
      ${needs ? html`<p class="note">${glossed(needs)}</p>` : nothing}
      <p class="note">${summary}</p>
      <ul class="note" ?hidden=${warnings.length === 0}>${warnings.map((warning) => html`<li>${withFlags(warning)}</li>`)}</ul>
      ${this.recalibration(report)}`;
  }

  private planAfresh(scenario: Scenario): void {
    this.store.replace(scenario, {}, { kind: 'task' });
    window.scrollTo(0, 0);
  }

  private closeLog(): void {
    const { store } = this;
    store.replace(store.scenario, { ...store.view, log: undefined }, { kind: 'task' });
  }

  private actions(): TemplateResult {
    const { result } = this.watched;
    const calibrated = result?.measured && !result.assumes_layout ? result.scenario : undefined;
    return html`<p class="row">
      ${calibrated ? html`<button class="link" @click=${() => this.planAfresh(calibrated)}>Plan a new run with these measurements</button>` : nothing}
      <button class="link" @click=${() => this.closeLog()}>Close the log</button></p>`;
  }

  protected draw(): unknown {
    if (!watchRequest(this.seen)) return invitation();
    return html`${this.watched.show((report) => this.answer(report))}
      <p class="note">A link holds these steps and the job’s settings, and no other text of the log.</p>
      ${this.store.ownsPage ? this.actions() : nothing}`;
  }
}
