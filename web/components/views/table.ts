import { html, nothing, type TemplateResult } from 'lit';
import {
  formatDuration,
  formatInteger,
  formatLength,
  formatNumber,
  formatPercent,
  formatSpeedup,
} from '../../charts/format.ts';
import { nameOf, trains, whyNot } from '../../charts/plan/strategies.ts';
import { tuningWords } from '../../charts/tuning-words.ts';
import type { PlanPhase, PlanReport, Strategy } from '../../engine/types/plan.ts';
import type { Report } from '../state/store.ts';
import '../parts/table.ts';
import type { Column } from '../parts/table.ts';
import { View } from '../view.ts';
import { term } from '../wording/term.ts';
import { expertTags, idleTag, layoutWords } from '../wording/words.ts';

function rate(plan: PlanReport, strategy: Strategy, only?: 'wide'): Column<PlanPhase> {
  return {
    label: `${nameOf(plan, strategy)} (tokens/s)`,
    heading: html`${term(strategy, nameOf(plan, strategy))}<small>tokens/s</small>`,
    value: ({ [strategy]: result }) => (trains(result) ? result.tokens_per_s : whyNot(result)),
    cell: ({ [strategy]: result }) =>
      trains(result)
        ? formatInteger(result.tokens_per_s)
        : html`<span class="problem">${whyNot(result)}</span>`,
    format: formatInteger,
    only,
  };
}

function columnsOf(plan: PlanReport): Column<PlanPhase>[] {
  const teaching = !plan.capabilities.real_job;
  const gpusVary = new Set(plan.phases.map((phase) => phase.gpus)).size > 1;
  const columns: (Column<PlanPhase> | false)[] = [
    {
      label: 'Length (tokens)',
      heading: term('seq', 'Length'),
      value: (phase) => phase.seq,
      cell: (phase) => formatLength(phase.seq),
    },
    {
      label: 'GPUs',
      value: (phase) => phase.gpus,
      format: formatInteger,
      only: gpusVary ? 'wide' : 'saved',
    },
    {
      label: 'Layout',
      heading: term('layout', 'Layout'),
      value: ({ adaptive }) => (adaptive.fits ? adaptive.label : 'nothing fits'),
      cell: ({ adaptive, trust }) =>
        adaptive.fits
          ? html`${layoutWords(adaptive)} ${idleTag(adaptive)} ${expertTags(adaptive)} ${trust?.tight || !adaptive.safe ? html`<span class="tag warn">tight</span>` : nothing}`
          : 'nothing fits',
    },
    rate(plan, 'adaptive', teaching ? undefined : 'wide'),
    rate(plan, 'static_small', 'wide'),
    rate(plan, 'static_robust', 'wide'),
    {
      label: teaching ? 'Gain (teaching formula)' : 'Gain',
      heading: html`Gain${teaching ? html`<small>teaching</small>` : nothing}`,
      value: (phase) => phase.gain,
      format: formatSpeedup,
      only: teaching ? undefined : 'wide',
    },
    {
      label: 'Step time (s)',
      heading: 'Step',
      value: ({ adaptive }) => (adaptive.fits ? adaptive.step_time_s : null),
      cell: ({ adaptive }) => formatDuration(adaptive.fits ? adaptive.step_time_s : null),
      format: formatNumber,
      only: 'wide',
    },
    {
      label: 'Memory (GiB)',
      heading: html`Memory<small>GiB</small>`,
      value: ({ adaptive }) => adaptive.required_memory_gib,
      format: formatNumber,
      only: teaching ? 'wide' : undefined,
    },
    !teaching && {
      label: 'MFU',
      heading: term('mfu', 'MFU'),
      value: ({ adaptive }) => adaptive.mfu,
      format: (mfu) => formatPercent(mfu, 0),
      only: 'wide',
    },
    {
      label: 'Duration (s)',
      heading: 'Takes',
      value: (phase) => phase.seconds,
      cell: (phase) => formatDuration(phase.seconds),
      format: formatNumber,
      only: teaching ? 'saved' : undefined,
    },
    !teaching && {
      label: 'Tuning',
      value: ({ adaptive }) => tuningWords(adaptive.layout),
      only: 'saved',
    },
    { label: 'Idle GPUs', value: ({ adaptive }) => adaptive.layout?.idle_gpus ?? 0, only: 'saved' },
    { label: 'Static-small layout', value: (phase) => phase.static_small.label, only: 'saved' },
    { label: 'Static-robust layout', value: (phase) => phase.static_robust.label, only: 'saved' },
  ];
  return columns.filter((column) => column !== false);
}

/** The plan, a row to a phase. */
export default class PhaseTableView extends View {
  protected draw({ plan }: Report): TemplateResult {
    const held = (strategy: Strategy): string | undefined =>
      plan.phases
        .map((phase) => phase[strategy])
        .filter((result) => trains(result))
        .at(strategy === 'static_small' ? 0 : -1)?.label;
    const [small, robust] = [held('static_small'), held('static_robust')];
    return html`<ss-table name="phases" caption="The plan for each phase" .columns=${columnsOf(plan)}
      .rows=${plan.phases} .selected=${this.phase}
      @choose=${({ detail }: CustomEvent<number>) => this.store.setView({ phase: detail })}>
      ${small ? `Static-small holds ${small}.` : ''}
      ${robust ? `${plan.baseline === 'user' ? 'Your layout, retuned in each phase, is' : 'Static-robust holds'} ${robust}.` : `${plan.baseline === 'user' ? 'Your layout fits no phase' : 'No one layout fits every phase'}.`}
    </ss-table>`;
  }
}
