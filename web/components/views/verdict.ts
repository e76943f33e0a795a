import { css, html, nothing, type TemplateResult } from 'lit';
import {
  formatAmount,
  formatCompact,
  formatCount,
  formatDuration,
  formatInteger,
  formatLength,
  formatMoney,
  formatNumber,
  formatPercent,
  formatSpeedup,
  plural,
} from '../../charts/format.ts';
import { describeFailures } from '../../charts/timeline/events.ts';
import type { Failures } from '../../engine/types/control.ts';
import type { PlanReport } from '../../engine/types/plan.ts';
import type { Scenario } from '../../engine/types/scenario.ts';
import { mixedLengthsExample } from '../packing/example.ts';
import { recommendationNotes } from '../parts/recommendation.ts';
import { shortfallNotice } from '../parts/remedies.ts';
import type { Report } from '../state/store.ts';
import { View } from '../view.ts';
import type { TermName } from '../wording/glossary.ts';
import { term } from '../wording/term.ts';
import { glossed } from '../wording/words.ts';

const METHOD_WORDS = { full: '', lora: ' · LoRA', qlora: ' · QLoRA' };

function span(values: number[], format: (value: number) => string): string {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return [...new Set([format(least), format(most)])].join(' to ');
}

/** The scenario in a line. */
function subject({ plan, resolved }: Report): TemplateResult {
  const { model, accelerator, scenario } = resolved;
  const sizes = scenario.phases.map((phase) => phase.gpus ?? scenario.cluster.gpus);
  const seqs = plan.phases.map((phase) => phase.seq);
  const [gpus, lengths] = [span(sizes, formatInteger), span(seqs, formatLength)];
  const { tokens, seconds, completed } = plan.totals.adaptive;
  const total =
    plan.phase_unit === 'tokens' ? formatAmount(tokens, 'token') : formatDuration(seconds);
  const phases =
    completed && plan.verdict.one_phase
      ? total
      : `${completed ? `${total} in ` : ''}${formatCount(plan.phases.length, 'phase')}`;
  const method = plan.capabilities.real_job ? METHOD_WORDS[scenario.training.method] : '';
  const job = !plan.capabilities.real_job
    ? html`<b>${term('teaching', 'Teaching formula')}</b> on ${gpus} ${plural(Math.max(...sizes), 'GPU')}`
    : html`<b>${model.name}</b> <span title="${formatInteger(model.total_params)} parameters"
          >(${formatCompact(model.total_params)} parameters)</span> on ${gpus} × ${accelerator.label}`;
  return html`${scenario.name ? `${scenario.name} · ` : ''}${job}${method} · ${phases} · sequences of ${lengths} ${plural(Math.max(...seqs), 'token')}`;
}

function onePhaseFigures({ verdict, totals, phase_unit }: PlanReport): TemplateResult {
  const { completed, seconds, tokens, money } = totals.adaptive;
  if (!completed) return html``;
  const { currency, price_per_gpu_hour, spare_memory_gib } = verdict;
  const [work, words] =
    phase_unit === 'tokens'
      ? [formatDuration(seconds), 'for the whole run']
      : [formatCompact(tokens), 'tokens trained'];
  return html`<div class="figure brief"><b>${work}</b>${words}</div>
    <div class="figure brief"><b>${formatMoney(money, currency)}</b>at ${formatMoney(price_per_gpu_hour, currency, 3)} a GPU-hour</div>
    <div class="figure brief"><b>${formatNumber(spare_memory_gib)}</b>GiB to spare</div>`;
}

/** The answer in a sentence. A teaching speedup never stands without a real model's beside it. */
export default class VerdictView extends View {
  private readonly companion = this.ask('plan', () =>
    !this.report.plan.capabilities.real_job
      ? { scenario: mixedLengthsExample(this.store.catalog).scenario }
      : undefined,
  );

  static override styles = [
    View.styles,
    css`
      :host { container-type: inline-size; }
      .verdict { display: grid; gap: 12px 48px; align-items: start;
        grid-template-columns: minmax(0, 1fr) auto; }
      .subject { margin-bottom: 6px; color: var(--ss-muted); font-size: 13px; }
      .subject b { color: var(--ss-ink); font-weight: 600; }
      .sentence { margin: 0; min-height: 2.5em; font: 26px/1.25 var(--ss-serif);
        letter-spacing: -0.005em; text-wrap: pretty; }
      .more { display: block; margin-top: 4px; font-size: 17px; line-height: 1.4; letter-spacing: 0; }
      .figures { display: flex; padding-top: 2px; }
      .figure { max-width: 210px; padding: 0 16px; border-left: 1px solid var(--ss-rule);
        color: var(--ss-muted); font-size: 13px; line-height: 1.35; }
      .figure b { display: block; margin-bottom: 2px; color: var(--ss-ink);
        font: 400 36px/1.1 var(--ss-serif); font-variant-numeric: lining-nums tabular-nums; }
      .figure:first-child:not(:last-child) { width: 186px; }
      .figure:last-child { padding-right: 0; }
      .figure:only-child { max-width: 170px; }
      .figure:first-child b { color: var(--ss-accent); }
      .figures .figure.brief.brief { width: auto; }
      .brief b { white-space: nowrap; }
      .figure button.link { display: block; }
      .trust { margin: 6px 0 0; color: var(--ss-muted); font-size: 13px; }
      .trust > .doubts { color: var(--ss-warn); }
      @container (width < 820px) {
        .verdict { grid-template-columns: minmax(0, 1fr); }
        .sentence { font-size: 22px; }
        .figure, .figure:first-child:not(:last-child) { flex: 1 1 auto; width: 140px; max-width: none; padding: 0 4px 0 12px; }
        .figure:last-child { width: 175px; max-width: none; }
        .figure b { font-size: 30px; }
      }
      /* On a phone, what only repeats the sentence or costs nothing gives way to the controls. */
      @container (width < 480px) {
        .sentence { font-size: 20px; }
        .more { font-size: 15px; }
        .figures:has(.brief), .minor { display: none; }
      }
    `,
  ];

  /** The example has a first screen of its own. */
  private open(scenario: Scenario): void {
    this.store.replace(scenario);
    if (this.store.ownsPage) window.scrollTo(0, 0);
  }

  private figures(plan: PlanReport): TemplateResult {
    if (plan.capabilities.real_job && plan.verdict.one_phase) return onePhaseFigures(plan);
    if (plan.capabilities.real_job && plan.yours?.speedup) {
      return html`<div class="figure"><b>${formatSpeedup(plan.yours.speedup)}</b>the speed of your job as it stands</div>`;
    }
    const baseline = plan.yours
      ? 'your layout, retuned'
      : term('static_robust', 'the best fixed layout');
    const { completed, switches, seconds } = plan.totals.adaptive;
    const regroups = plan.phases.some(
      ({ adaptive }) => adaptive.packing === 'dynamic' || adaptive.packing === 'hybrid',
    );
    if (plan.capabilities.real_job && completed && switches === 0 && !regroups) {
      return html`<div class="figure"><b>${formatDuration(seconds)}</b>for the whole run</div>`;
    }
    if (plan.capabilities.real_job) {
      return html`<div class="figure" ?hidden=${plan.speedup === null}
        ><b>${formatSpeedup(plan.speedup)}</b>the speed of ${baseline}</div>`;
    }
    const real = mixedLengthsExample(this.store.catalog);
    return html`
      <div class="figure"><b>${formatSpeedup(plan.speedup)}</b>by the teaching formula, which overstates it</div>
      <div class="figure"><b>${formatSpeedup(this.companion.result?.speedup)}</b>predicted for a real run
        <button class="link" aria-label="Open ${real.label}" @click=${() => this.open(real.scenario)}
          >${real.label} →</button></div>`;
  }

  protected draw(report: Report): TemplateResult {
    const { plan } = report;
    const failures = describeFailures(
      report.resolved.scenario.workload?.failures as Failures<number> | undefined,
      plan.totals.adaptive.seconds,
    );
    const shortfall = plan.phases.find((phase) => phase.shortfall)?.shortfall;
    // The explorer has a status line for it.
    const notice = !this.store.ownsPage && this.store.history.current?.notice;
    const bands = plan.phases.flatMap(({ trust }) => trust?.error_band ?? []);
    const calibrated = plan.phases.some(({ trust }) => trust?.calibrated);
    const doubts = [
      plan.phases.some(({ trust }) => trust?.validated === false) &&
        'Not validated on this accelerator',
      plan.phases.some(({ trust }) => trust?.covered === false) &&
        'Partly outside the measured runs',
      plan.phases.some(({ trust }) => trust?.tight) && 'Tight on memory',
    ].filter(Boolean);
    // The first sentence is the answer, and is set large.
    const [answer, ...more] = plan.verdict.text.split(/(?<=\.) (?=[A-Z\d])/);
    const seen = new Set<TermName>(['teaching']);
    return html`
      <div class="verdict">
        <div>
          <p class="subject">${subject(report)}</p>
          ${failures ? html`<p class="subject"><b>${failures}</b></p>` : nothing}
          <p class="sentence" aria-live="polite" aria-atomic="true">${glossed(answer, seen)}
            ${more.length > 0 ? html`<span class="more">${glossed(more.join(' '), seen)}</span>` : nothing}</p>
          ${
            bands.length > 0
              ? html`<p class="trust">${term('error', 'Step times')} ±${span(bands, (band) => formatPercent(band, 0))}${calibrated ? ', calibrated to your runs' : ''}<span class="doubts"
            >${doubts.map((doubt) => ` · ${doubt}`)}</span></p>`
              : nothing
          }
        </div>
        <div class="figures">${this.figures(plan)}</div>
      </div>
      ${plan.recommendation ? recommendationNotes(this.store, plan.recommendation) : nothing}
      ${notice ? html`<p class="callout" role="status">${notice}</p>` : nothing}
      ${shortfall ? shortfallNotice(this.store, shortfall) : nothing}`;
  }
}
