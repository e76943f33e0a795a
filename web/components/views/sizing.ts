import { css, html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import {
  acceleratorsOf,
  deadlineOf,
  sizingPanel,
  sizingRequest,
} from '../../charts/scenes/sizing.ts';
import { sizingAnswers } from '../../charts/sizing/answers.ts';
import type { Amount } from '../../engine/types/scenario.ts';
import type { SizingReport } from '../../engine/types/sizing.ts';
import { ChartView } from '../figure/chart-view.ts';
import { LongAnswer } from '../figure/long-answer.ts';
import { tableOf } from '../figure/table-of.ts';
import '../fields/number-field.ts';
import type { Report } from '../state/store.ts';

const DAY_MS = 86_400_000;
const MAX_DATED_DAYS = 100_000;
const TEACHING_NOTE = html`<p class="note">The teaching formula overstates what more GPUs gain. Open a
  real run to size a cluster.</p>`;

/** The reader's own calendar day, counted from 1970 as a date input counts it. */
function today(): number {
  const now = new Date();
  return Date.UTC(now.getFullYear(), now.getMonth(), now.getDate()) / DAY_MS;
}

function dateAfter(days: number): string {
  return new Date((today() + Math.ceil(days)) * DAY_MS).toISOString().slice(0, 10);
}

export default class SizingView extends ChartView {
  static override styles = [
    ...ChartView.styles,
    css`
      fieldset { margin: 12px 0 0; padding: 0; border: 0; }
      legend { padding: 0 0 3px; }
      fieldset label { display: flex; gap: 4px; align-items: center; min-height: 24px; font-size: 14px; }
      input[type='date'] { display: block; width: 100%; margin-top: 3px; color: var(--ss-ink); font-size: 14px; }
      ul { margin: 16px 0; padding-left: 18px; }
    `,
  ];

  private readonly sizing = new LongAnswer(
    this,
    () => sizingRequest(this.seen),
    (request, { signal, onProgress }): Promise<SizingReport> =>
      this.store.engine.call('sizing', request, { signal, onProgress }),
  );

  private dateHasPassed = false;

  private drawAccelerators({ resolved }: Report): TemplateResult {
    const listed = acceleratorsOf(this.seen);
    const ticked = listed.length > 0 ? listed : [resolved.accelerator.name];
    const toggle = (name: string): void =>
      this.store.setView({
        accelerators: ticked.includes(name)
          ? ticked.filter((other) => other !== name)
          : [...ticked, name],
      });
    return html`<fieldset><legend class="labelled">Accelerators</legend><div class="row">${this.store.catalog.accelerators.map(
      ({ name, label }) =>
        html`<label><input type="checkbox" .checked=${live(ticked.includes(name))} @change=${() => toggle(name)}>${label}</label>`,
    )}</div></fieldset>`;
  }

  private drawAnswers(sizing: SizingReport): TemplateResult {
    const { curves } = sizing;
    const told = curves.filter(
      (curve) =>
        curves.length === 1 ||
        curve.calibration_note ||
        !curve.fewest_that_fit ||
        (sizing.deadline_days && !curve.fewest_by_deadline),
    );
    return html`${curves.length > 1 ? tableOf(sizingAnswers(sizing), 'cluster-sizes', 'The answers for each accelerator') : nothing}
      <ul>${told.map((curve) => html`<li><b>${curve.label}:</b> ${curve.text}</li>`)}</ul>`;
  }

  protected draw(report: Report): TemplateResult {
    const setDays = (days: Amount | undefined): void => {
      this.dateHasPassed = false;
      this.requestUpdate();
      this.store.setView({ deadline_days: days });
    };
    const setDate = ({ target }: Event): void => {
      const { value, valueAsNumber, validity } = target as HTMLInputElement;
      // A year that is still being typed is in the past, so the deadline stays as it is.
      this.dateHasPassed = validity.rangeUnderflow;
      this.requestUpdate();
      if (validity.valid) setDays(value ? valueAsNumber / DAY_MS - today() : undefined);
    };
    const deadline = deadlineOf(this.seen);
    const days = Number(deadline);
    return html`<div class="fields">
        <ss-number .label=${'Finish within'} unit="days" placeholder="no deadline" .value=${deadline}
          @change=${({ detail }: CustomEvent<Amount | undefined>) => setDays(detail)}></ss-number>
        <label class="labelled">or, starting today, by
          <input type="date" min=${dateAfter(1)} .value=${days > 0 && days < MAX_DATED_DAYS ? dateAfter(days) : ''} @change=${setDate}
            aria-invalid=${this.dateHasPassed}></label>
      </div>
      ${this.dateHasPassed ? html`<p class="problem" role="alert">Choose a date after today. The answers below do not use this one.</p>` : nothing}
      ${report.plan.cost_model === 'teaching' ? TEACHING_NOTE : this.drawAccelerators(report)}
      ${this.sizing.show(
        (sizing) => html`
          ${this.drawAnswers(sizing)}
          ${this.panel(sizingPanel(this.seen, sizing))}`,
      )}`;
  }
}
