import { css, html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { formatCount, formatDuration, formatTokens } from '../../charts/format.ts';
import type { SuggestedRun } from '../../engine/types/calibrate.ts';
import type { ExplainReport } from '../../engine/types/explain.ts';
import { define } from '../define.ts';
import '../fields/choice-field.ts';
import { isAborted } from '../../engine/errors.ts';
import { causeOf } from '../fields/problem-words.ts';
import { progressLine } from '../frame/progress-line.ts';
import { exportRequest } from '../launch/launches.ts';
import type { Work } from '../state/answer.ts';
import { Latest, problemOf } from '../state/latest.ts';
import type { Change } from '../state/store.ts';
import { View } from '../view.ts';
import { type Run, type RunOption, runOptions } from './runs.ts';

/** Further than this from the prediction, a time is more often another run's than news. */
const FAR_RATIO = 1.25;

type Described = Pick<ExplainReport, 'layout' | 'label' | 'seq' | 'gpus'>;

/** All that the reader must set to make the same run. */
export function describeRun(
  { layout, label, seq, gpus }: Described,
  predicted: number | null,
): string {
  const { idle_gpus = 0, global_batch = 0, micro_batch, recompute } = layout ?? {};
  const batch = `${formatCount(global_batch, 'sequence')} of ${formatTokens(seq)}`;
  return `${label} on ${formatCount(gpus - idle_gpus, 'GPU')}: ${batch}, micro-batch ${micro_batch}, recompute ${recompute}; predicted at ${formatDuration(predicted)}`;
}

/** Takes one measured step time, for a run that the reader picks. Fires `added` with any warnings. */
export class StepForm extends View {
  static override properties = {
    suggested: { attribute: false },
    time: { state: true },
    layoutText: { state: true },
    problem: { state: true },
    doubt: { state: true },
  };
  declare suggested: SuggestedRun[] | undefined;
  declare private time: string | undefined;
  declare private layoutText: string | undefined;
  declare private problem: string | undefined;
  /** A time that waits for the reader's word. */
  declare private doubt: { measured: number; explained: ExplainReport } | undefined;
  override eager = true;

  static override styles = [
    View.styles,
    css`
      .row { align-items: end; margin-top: 10px; }
      label { flex: 1 1 120px; color: var(--ss-muted); font-size: 13px; }
      input { display: block; width: 100%; margin-top: 3px; color: var(--ss-ink); }
      p { margin: 6px 0 0; }
      .callout { border-color: var(--ss-warn); font-size: 14px; }
    `,
  ];

  private readonly adding = new Latest<void>(() => this.requestUpdate());
  private readonly exported = this.ask('export', () => exportRequest(this.seen));
  private readonly explained = this.ask('explain', () => {
    const { run } = this;
    return run && { scenario: this.report.scenario, ...run, matrix: false };
  });

  private get choices(): { options: RunOption[]; picked: RunOption | undefined } {
    const { result, problem } = this.exported;
    const launches = problem ? undefined : result?.phases;
    const { options, likeliest } = runOptions(this.seen, launches, this.suggested ?? []);
    const picked = options.find(({ value }) => value === this.store.view.measured_run);
    return { options, picked: picked ?? likeliest };
  }

  /** A typed layout takes the picked run's place, at the same workload. */
  private get run(): Run | undefined {
    const { run } = this.choices.picked ?? {};
    const layout = this.layoutText?.trim();
    return layout ? { phase: this.phase, ...run, layout } : run;
  }

  pick(value: string | undefined): void {
    this.layoutText = this.doubt = undefined;
    this.store.setView({ measured_run: value });
  }

  override focus(): void {
    this.renderRoot.querySelector<HTMLElement>('#time')?.focus();
  }

  protected override follow(change: Change): void {
    super.follow(change);
    if (change.kind !== 'answer' && change.kind !== 'settled') this.doubt = undefined;
  }

  private add(confirmed: boolean): void {
    this.adding.ask((signal, onProgress) => this.calibrate(confirmed, { signal, onProgress }));
  }

  /** On any failure the form keeps what was typed. */
  private async calibrate(confirmed: boolean, work: Work): Promise<void> {
    const { store, run, time = '' } = this;
    const request = { scenario: this.report.scenario, ...run };
    this.problem = this.doubt = undefined;
    try {
      const { amount: measured } = await store.engine.call('number', { text: time, unit: 's' });
      const explained = await store.engine.call('explain', { ...request, matrix: false }, work);
      const ratio = measured / (explained.step_time_s ?? measured);
      if (!confirmed && measured > 0 && Math.max(ratio, 1 / ratio) > FAR_RATIO) {
        this.doubt = { measured, explained };
        return;
      }
      const added = await store.engine.call(
        'calibrate',
        { ...request, step_time_s: measured },
        work,
      );
      this.time = '';
      // Suggestions are made afresh after each run.
      if (run?.seq) this.pick(undefined);
      store.patch({ calibration: added.calibration });
      this.dispatchEvent(new CustomEvent('added', { detail: added.warnings }));
    } catch (error) {
      if (isAborted(error)) return;
      const problem = problemOf(error);
      const ofTime = problem.field === 'text' || problem.field === 'step_time_s';
      this.problem = ofTime ? `Measured step time: ${causeOf(problem)}` : problem.message;
    }
  }

  private drawDoubt(): TemplateResult | typeof nothing {
    if (!this.doubt) return nothing;
    const { measured, explained } = this.doubt;
    const dismiss = (): void => {
      this.doubt = undefined;
      this.focus();
    };
    return html`<div class="callout" role="alert">
      <p>${formatDuration(measured)} is far from the ${formatDuration(explained.step_time_s)} predicted
        for this run, and would move every answer. Is it one whole optimizer step of
        ${explained.label}, at ${formatTokens(explained.seq)}?</p>
      <div class="row"><button type="button" @click=${() => this.add(true)}>Yes, use this time</button>
        <button type="button" class="link" @click=${dismiss}>No, go back</button></div>
    </div>`;
  }

  protected draw(): TemplateResult {
    const { options, picked } = this.choices;
    const keep =
      (key: 'time' | 'layoutText') =>
      ({ target }: Event): void => {
        this[key] = (target as HTMLInputElement).value;
        this.doubt = undefined;
      };
    const submit = (event: Event): void => {
      event.preventDefault();
      this.add(false);
    };
    const { result, problem } = this.explained;
    const subject =
      result && this.run && `For one step of ${describeRun(result, result.step_time_s)}.`;
    return html`<form @submit=${submit}>
      <ss-choice label="The run that you measured" other="None fits: type its layout" .options=${options}
        .value=${live(picked?.value)} @change=${({ detail }: CustomEvent<string>) => this.pick(detail)}></ss-choice>
      <div class="row">
        <label>Measured step time (s)
          <input id="time" type="text" autocomplete="off" required .value=${live(this.time ?? '')} @input=${keep('time')}></label>
        <label>Layout, if another
          <input type="text" autocomplete="off" spellcheck="false" placeholder="dp=8,tp=8" .value=${live(this.layoutText ?? '')} @input=${keep('layoutText')}></label>
        <button class="primary">Calibrate</button>
      </div>
      <p class="note">${problem ? `Layout: ${causeOf(problem)}` : subject}</p>
      ${this.problem && html`<p class="problem" role="alert">${this.problem}</p>`} ${this.drawDoubt()}
      ${progressLine(this.adding, ', so the time is not added')}
    </form>`;
  }
}

define('ss-step-form', StepForm);
