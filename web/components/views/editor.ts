import { css, html, nothing, type TemplateResult } from 'lit';
import { clusterForm } from '../editor/cluster-form.ts';
import { Inputs } from '../editor/inputs.ts';
import { teachingForm } from '../editor/teaching-form.ts';
import '../editor/json-field.ts';
import { modelForm } from '../editor/model-form.ts';
import { phasesForm } from '../editor/phases-form.ts';
import { searchForm, switchForm, workloadForm } from '../editor/run-form.ts';
import { trainingForm } from '../editor/training-form.ts';
import { taskOf } from '../explorer/tasks.ts';
import { isWithin, valueAt } from '../state/paths.ts';
import type { Change, Report } from '../state/store.ts';
import { View } from '../view.ts';

interface Part {
  title: string;
  /** The scenario's fields that it edits, so that a complaint about one opens it. */
  paths: string[];
  form(inputs: Inputs, report: Report): TemplateResult;
  only?: 'teaching' | 'transformer';
  /** One who fine-tunes sees it only where the scenario already has some of it. */
  ofLargeRuns?: boolean;
}

const PARTS: Part[] = [
  { title: 'Model', paths: ['model', 'beside'], form: modelForm, only: 'transformer' },
  { title: 'Cluster', paths: ['cluster'], form: clusterForm },
  { title: 'Phases', paths: ['phases'], form: phasesForm },
  { title: 'Training', paths: ['training'], form: trainingForm, only: 'transformer' },
  {
    title: 'The teaching formula’s constants',
    paths: ['teaching'],
    form: teachingForm,
    only: 'teaching',
  },
  {
    title: 'Switching',
    paths: ['switch', 'controller', 'baseline'],
    form: switchForm,
    ofLargeRuns: true,
  },
  { title: 'What else moves', paths: ['workload'], form: workloadForm, ofLargeRuns: true },
  {
    title: 'Limit the search',
    paths: ['search', 'plain_layouts', 'training.memory_margin'],
    form: searchForm,
  },
  {
    title: 'As JSON',
    paths: [],
    form: ({ store }) =>
      html`<ss-json class="full" compact label="The scenario as JSON" .store=${store}></ss-json>`,
  },
];

const COST_MODELS = {
  transformer: 'The predictor, for real runs',
  teaching: 'The teaching formula, for a pencil',
};

/** Every field of the scenario. A part that is closed is not drawn. */
export default class EditorView extends View {
  private readonly opened = new Set(['Model', 'Cluster', 'Phases', 'Training']);

  static override styles = [
    View.styles,
    css`
      .form { display: grid; gap: 10px 14px; align-items: start; padding-bottom: 14px;
        grid-template-columns: repeat(auto-fill, minmax(140px, 1fr)); }
      .full { grid-column: 1 / -1; margin-block: 0; }
      .part { border-top: 1px solid var(--ss-rule); }
      .part > summary { padding: 10px 0; font-weight: 600; }
      .inner > summary { color: var(--ss-accent); font-size: 13px; }
      .inner > .form { padding: 6px 0 4px; }
      h4 { padding-top: 4px; font-size: 13px; }
      .check { display: flex; gap: 8px; align-items: center; min-height: 24px; }
      .check input { width: 16px; height: 16px; margin: 0; }
      .form > button.link { align-self: end; min-height: 32px; }
      .phase { display: grid; gap: 8px; align-items: baseline; margin-bottom: -4px;
        grid-template-columns: 16px minmax(0, 1fr) minmax(0, 1fr) 32px; color: var(--ss-muted); }
      /* The column's heading has it. */
      .phase ::part(unit) { display: none; }
      .phase button { padding: 0; border: 0; font-size: 18px; }
    `,
  ];

  /** The form's own outline follows what is written, whether or not it has an answer. */
  protected override follow(change: Change): void {
    super.follow(change);
    if (change.kind === 'edit' || change.kind === 'scenario') this.requestUpdate();
  }

  private section({ title, paths, form }: Part, report: Report): TemplateResult {
    const field = this.store.problem?.field ?? '';
    if (paths.some((path) => isWithin(field, path))) this.opened.add(title);
    const open = this.opened.has(title);
    const toggle = ({ target }: Event): void => {
      if ((target as HTMLDetailsElement).open) this.opened.add(title);
      else this.opened.delete(title);
      this.requestUpdate();
    };
    return html`<details class="part" ?open=${open} @toggle=${toggle}>
      <summary>${title}</summary>
      ${open ? html`<div class="form">${form(new Inputs(this.store), report)}</div>` : nothing}
    </details>`;
  }

  protected draw(report: Report): TemplateResult {
    const { store } = this;
    const { cost_model } = report.plan;
    const task = taskOf(store);
    const applies = ({ only = cost_model, ofLargeRuns, paths }: Part): boolean =>
      only === cost_model &&
      (!ofLargeRuns || task !== 'tune' || paths.some((path) => valueAt(store.scenario, path)));
    return html`
      <div class="form" ?hidden=${task === 'tune' || task === 'watch'}><div class="full">${new Inputs(this.store).choice('cost_model', 'Costs from', COST_MODELS)}</div></div>
      ${PARTS.map((part) => (applies(part) ? this.section(part, report) : nothing))}`;
  }
}
