import { html, nothing, type TemplateResult } from 'lit';
import { formatCount } from '../../charts/format.ts';
import type { Phase } from '../../engine/types/scenario.ts';
import type { Report } from '../state/store.ts';
import './documents-field.ts';
import type { Inputs } from './inputs.ts';

type Unit = 'tokens' | 'seconds';

const UNITS = [
  { value: 'tokens', label: 'Tokens: the least time wins' },
  { value: 'seconds', label: 'Seconds: the most tokens win' },
];
const MAX_ROWS = 64;
const EQUAL_AMOUNT: Record<Unit, number> = { tokens: 1e10, seconds: 3600 };

function overrides(inputs: Inputs, at: string, teaching: boolean): TemplateResult {
  const inherited = { placeholder: 'as the run' };
  return html`${inputs.number(`${at}.gpus`, 'GPUs', inherited)}${
    teaching
      ? nothing
      : html`${inputs.number(`${at}.batch_tokens`, 'Batch', inherited)}
          ${inputs.has(`${at}.documents`) ? nothing : inputs.number(`${at}.document_length`, 'Masked documents of', { placeholder: 'no mask' })}`
  }`;
}

function documentsFields({ store }: Inputs, phases: Phase[]): TemplateResult {
  const field = (index: number, label: string): TemplateResult =>
    html`<ss-documents class="full" .store=${store} .phase=${index} .label=${label}></ss-documents>`;
  if (phases.length === 1) return field(0, 'Documents of mixed length');
  const mixed = phases.filter(({ documents }) => documents).length;
  return html`<details class="full inner">
    <summary>${mixed > 0 ? `Documents of mixed length, in ${formatCount(mixed, 'phase')}` : 'Give a phase documents of mixed length'}</summary>
    <div class="form">${phases.map((_, index) => field(index, `Documents of phase ${index + 1}`))}</div></details>`;
}

export function phasesForm(inputs: Inputs, { plan, resolved }: Report): TemplateResult {
  const { store } = inputs;
  if (inputs.has('workload.lengths')) {
    return html`<p class="note full">The lengths vary by step, and stand in for the phases. They are
      under “What else moves”.</p>`;
  }
  const phases = store.get('phases') as Phase[];
  if (phases.length > MAX_ROWS) {
    return html`<p class="note full">There are ${phases.length} phases. Edit them under “As JSON”, or drop
      a new table on the page.</p>`;
  }
  const unit = resolved.phase_unit;
  const setPhases = (changed: Phase[]): void => store.patch({ phases: changed });
  const changeUnit = ({ detail: to }: CustomEvent<Unit>): void =>
    setPhases(
      phases.map(({ tokens: _, seconds: __, ...phase }) => ({ ...phase, [to]: EQUAL_AMOUNT[to] })),
    );
  const add = (): void => {
    const last = resolved.scenario.phases.at(-1) as Phase<number>;
    setPhases([...phases, { ...last, seq: Math.min(last.seq * 2, store.catalog.limits.seq) }]);
  };
  const row = (_: Phase, index: number): TemplateResult => {
    const at = `phases[${index}]`;
    return html`<div class="phase full">
      <span aria-hidden="true">${index + 1}</span>
      ${inputs.number(`${at}.seq`, `Length of phase ${index + 1}`, { compact: true })}
      ${inputs.number(`${at}.${unit}`, `${unit === 'tokens' ? 'Tokens' : 'Seconds'} in phase ${index + 1}`, { compact: true })}
      <button aria-label="Remove phase ${index + 1}" ?disabled=${phases.length === 1}
        @click=${() => setPhases(phases.filter((_, other) => other !== index))}>×</button>
    </div>`;
  };
  const own = (
    _: Phase,
    index: number,
  ): TemplateResult => html`<div class="form" role="group" aria-label="Phase ${index + 1}">
    <h4 class="full">Phase ${index + 1}</h4>${overrides(inputs, `phases[${index}]`, !plan.capabilities.fixed_batch)}</div>`;
  return html`
    <div class="phase full note" aria-hidden="true"><span></span><span>Length, such as 128k</span>
      <span>${unit === 'tokens' ? 'Tokens, such as 15T' : 'Seconds'}</span></div>
    ${phases.map(row)}
    <div class="full"><button @click=${add}>Add a phase</button></div>
    <ss-choice class="full" label="Phases are measured in" .options=${UNITS} .value=${unit}
      hint="Changing this gives every phase an equal amount." @change=${changeUnit}></ss-choice>
    ${plan.capabilities.real_job ? documentsFields(inputs, phases) : nothing}
    <details class="full inner"><summary>Give a phase its own cluster or batch</summary>${phases.map(own)}</details>`;
}
