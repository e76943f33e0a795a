import { css, html, nothing, type TemplateResult } from 'lit';
import { formatDuration } from '../../charts/format.ts';
import { calibrationPanels } from '../../charts/scenes/calibration.ts';
import { isAborted } from '../../engine/errors.ts';
import type {
  CalibratedRun,
  CalibrateReport,
  Calibration,
  SuggestedRun,
} from '../../engine/types/calibrate.ts';
import { describeRun, type StepForm } from '../calibration/step-form.ts';
import { ChartView } from '../figure/chart-view.ts';
import { progressLine } from '../frame/progress-line.ts';
import { fileText } from '../import/file-text.ts';
import type { Work } from '../state/answer.ts';
import { Latest, problemOf } from '../state/latest.ts';
import type { Report } from '../state/store.ts';

function without({ jobs }: Calibration, { job, run }: CalibratedRun): Calibration | undefined {
  const left = jobs
    .map((each, index) => (index === job ? { ...each, runs: each.runs.toSpliced(run, 1) } : each))
    .filter(({ runs }) => runs.length > 0);
  return left.length > 0 ? { jobs: left } : undefined;
}

export default class CalibrationView extends ChartView {
  static override properties = {
    problem: { state: true },
    warnings: { state: true },
  };
  declare private problem: string | undefined;
  declare private warnings: string[] | undefined;

  static override styles = [
    ...ChartView.styles,
    css`
      .drop { padding: 12px 14px; border: 1px dashed var(--ss-faint); border-radius: 4px; }
      .drop input { display: block; margin-top: 8px; }
      ol, ul { margin: 0; padding-left: 20px; font-size: 14px; overflow-wrap: anywhere; }
      li + li { margin-top: 6px; }
    `,
  ];

  private readonly calibration = this.ask('calibrate', () =>
    !this.report.plan.capabilities.fitted ? undefined : this.workload,
  );

  private readonly adding = new Latest<void>(() => this.requestUpdate());

  private addTable(file: File | undefined): void {
    if (file)
      this.adding.ask((signal, onProgress) => this.calibrateOn(file, { signal, onProgress }));
  }

  private async calibrateOn(file: File, work: Work): Promise<void> {
    try {
      const request = { table: await fileText(file), scenario: this.report.scenario };
      const { calibration, warnings } = await this.store.engine.call('calibrate', request, work);
      this.store.patch({ calibration });
      [this.problem, this.warnings] = [undefined, warnings];
    } catch (error) {
      if (!isAborted(error)) this.problem = problemOf(error).message;
    }
  }

  private drawForm(): TemplateResult {
    const added = ({ detail }: CustomEvent<string[]>): void => {
      [this.problem, this.warnings] = [undefined, detail];
    };
    return html`<ss-step-form .store=${this.store} .suggested=${this.calibration.result?.next_runs}
      @added=${added}></ss-step-form>`;
  }

  private drawDropZone(): TemplateResult {
    const drop = (event: DragEvent): void => {
      event.preventDefault();
      this.addTable(event.dataTransfer?.files[0]);
    };
    const pick = ({ target }: Event): void => {
      const input = target as HTMLInputElement;
      this.addTable(input.files?.[0]);
      input.value = '';
    };
    return html`<label class="labelled drop" @dragover=${(event: Event) => event.preventDefault()} @drop=${drop}>
      Or drop a table of runs here: a CSV with a row for each run and its <code>step_time_s</code>.
      <input type="file" accept=".csv,.tsv,.txt,text/csv" @change=${pick}></label>`;
  }

  private drawNext(runs: SuggestedRun[]): TemplateResult | typeof nothing {
    if (runs.length === 0) return nothing;
    const enter = (index: number): void => {
      const form = this.renderRoot.querySelector<StepForm>('ss-step-form');
      form?.pick(`suggested ${index}`);
      form?.focus();
    };
    return html`<div><h3>Most worth measuring next</h3><ol>${runs.map(
      (run, index) => html`<li>${describeRun(run, run.predicted_s)}. ${run.why}
        <button class="link" @click=${() => enter(index)}>Enter its time</button></li>`,
    )}</ol></div>`;
  }

  private drawResult(report: CalibrateReport): TemplateResult {
    const { runs, calibration, next_runs } = report;
    if (runs.length === 0) return html`${this.drawNext(next_runs)}`;
    const remove = (run: CalibratedRun): void =>
      this.store.patch({ calibration: without(calibration, run) ?? null });
    return html`<div class="pair">${calibrationPanels(this.seen, report).map((panel) => this.panel(panel))}</div>
      ${this.drawNext(next_runs)}
      <details><summary>Remove measured runs</summary>
        <ul>${runs.map(
          (run) => html`<li>${run.label}: ${formatDuration(run.measured_s)}
            <button class="link" ?disabled=${this.calibration.pending} @click=${() => remove(run)}>Remove</button></li>`,
        )}</ul>
        <button @click=${() => this.store.patch({ calibration: null })}>Remove all</button>
      </details>`;
  }

  protected draw(report: Report): TemplateResult {
    if (!report.plan.capabilities.fitted) {
      return html`<p class="note">The teaching formula has nothing to calibrate: edit its constants, or open a real run.</p>`;
    }
    return html`<div class="stack">
      <div class="pair">${this.drawForm()}${this.drawDropZone()}</div>
      ${progressLine(this.adding, ', so the table is not added')}
      ${this.problem && html`<p class="problem" role="alert">${this.problem}</p>`}
      ${this.warnings?.length ? html`<ul class="note">${this.warnings.map((warning) => html`<li>${warning}</li>`)}</ul>` : nothing}
      ${this.calibration.show((result) => this.drawResult(result))}
    </div>`;
  }
}
