import { css, html, nothing, type TemplateResult } from 'lit';
import { watchPanel, watchRequest } from '../../charts/scenes/watch.ts';
import { textLimitBytes } from '../../engine/text.ts';
import type { SwitchFlags, WatchReport } from '../../engine/types/watch.ts';
import '../editor/text-field.ts';
import { ChartView } from '../figure/chart-view.ts';
import '../parts/code-block.ts';
import { same } from '../state/rebase.ts';
import { flagStyles, withFlags } from '../wording/flag-words.ts';
import { glossed } from '../wording/words.ts';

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
      .needs { margin-bottom: 14px; padding-left: 12px; border-left: 2px solid var(--ss-rule); }
      ss-text { display: block; max-width: 360px; }
      ss-code { display: block; margin-bottom: 10px; }
      ul { margin: 6px 0; padding-left: 18px; overflow-wrap: anywhere; }
    `,
  ];

  private readonly watched = this.ask('watch', () => watchRequest(this.seen));

  private needs({ needs, states_job }: WatchReport): TemplateResult | typeof nothing {
    if (!needs) return nothing;
    return html`<div class="needs"><p class="detail">${glossed(needs)}</p>
      ${states_job ? nothing : html`<ss-text .store=${this.store} path="baseline" label="Your layout" placeholder="dp=8,tp=8,micro_batch=1"></ss-text>`}
    </div>`;
  }

  /** An edit since the import, as of the layout, leaves the plan calibrated on another job. */
  private recalibration({ scenario, measured }: WatchReport): TemplateResult | typeof nothing {
    const isCurrent = same(scenario.calibration, this.report.scenario.calibration);
    if (!measured || isCurrent || this.watched.pending) return nothing;
    return html`<p class="note">The rest of the page is not calibrated on this reading of the log.
      <button class="link" @click=${() => this.store.replace(scenario, this.store.view)}>Calibrate it</button></p>`;
  }

  private answer(report: WatchReport): TemplateResult {
    const { text, slowdown, measured, advice, summary, warnings } = report;
    const flags = advice?.flags;
    return html`<p class="prose" role="status">${glossed(text)}</p>
      ${slowdown ? html`<p class="detail ${slowdown.ended_at_step === null ? 'problem' : ''}">${slowdown.text}</p>` : nothing}
      ${measured ? html`<p class="detail">${measured.text}</p>` : nothing}
      ${this.needs(report)} ${this.recalibration(report)}
      <div class="pair">${this.panel(watchPanel(report))}${flags ? html`<div>${flagsToSwitch(flags)}</div>` : nothing}</div>
      <p class="note">${summary}</p>
      <ul class="note" ?hidden=${warnings.length === 0}>${warnings.map((warning) => html`<li>${withFlags(warning)}</li>`)}</ul>`;
  }

  protected draw(): unknown {
    if (!watchRequest(this.seen)) return invitation();
    return html`${this.watched.show((report) => this.answer(report))}
      <p class="note">A link holds these steps and the job’s settings, and no other text of the log.
        <button class="link" ?hidden=${!this.store.ownsPage} @click=${() => this.store.setView({ log: undefined })}>Close the log</button></p>`;
  }
}
