import { html, nothing, type TemplateResult } from 'lit';
import { formatNumber } from '../../charts/format.ts';
import type { Outage, SwitchMethod } from '../../engine/types/control.ts';
import type { Axis } from '../../engine/types/layout.ts';
import type { Recommendation } from '../../engine/types/plan.ts';
import type { Report } from '../state/store.ts';
import { glossary, type TermName } from '../wording/glossary.ts';
import { term } from '../wording/term.ts';
import { choicesAt, type Inputs } from './inputs.ts';
import './text-field.ts';

const METHODS = choicesAt('switch.method', {
  fitted: 'Restart, timed as in published runs',
  restart: 'Restart, from parts that you state',
  reshard: 'Reshard in place (needs a runtime that can)',
  fixed: 'A fixed cost',
});

const LIMITED_AXES: [Axis, string][] = [
  ['dp', 'Data (dp)'],
  ['tp', 'Tensor (tp)'],
  ['pp', 'Pipeline (pp)'],
  ['cp', 'Context (cp)'],
  ['ep', 'Expert (ep)'],
  ['vpp', 'Interleaving (vpp)'],
  ['zero', 'ZeRO stage (3 is FSDP)'],
  ['shard_group', 'HSDP shard group'],
  ['micro_batch', 'Micro-batch'],
  ['recompute', 'Recompute'],
];

const EXPERT_AXES: [Axis, string][] = [
  ['dispatcher', 'MoE dispatcher'],
  ['ep_overlap', 'Expert overlap (true, false)'],
];

function methodFields(inputs: Inputs, method: SwitchMethod): TemplateResult {
  if (method === 'fixed') return inputs.number('switch.seconds', 'Cost of a switch');
  if (method === 'fitted') return inputs.number('switch.restart_seconds', 'Restart time');
  if (method === 'reshard') return inputs.number('switch.regroup_seconds', 'Regrouping');
  return html`${inputs.number('switch.startup_seconds', 'Start-up')}
    ${inputs.number('switch.storage_gb_per_s', 'Checkpoint storage')}
    ${inputs.number('switch.resharded_load_factor', 'Resharded load takes', { unit: '×' })}`;
}

export function switchForm(inputs: Inputs, { plan }: Report): TemplateResult {
  const { store } = inputs;
  const choose = ({ detail }: CustomEvent): void =>
    store.patch({ switch: { method: detail, seconds: null } });
  return html`
    <ss-choice class="full" label="How a switch is made" .options=${METHODS} .value=${plan.switch_method}
      hint=${plan.switch_method === 'fitted' ? 'A restart that you have timed replaces the fit.' : 'These defaults are assumptions.'} @change=${choose}></ss-choice>
    ${methodFields(inputs, plan.switch_method)}
    <ss-text class="full" .store=${store} path="baseline" label="Compare against your own layout"
      placeholder="dp=8,tp=8" hint="It is shown as it stands, then retuned in the place of static-robust."></ss-text>
    <h4 class="full">Controllers that decide as they go</h4>
    ${inputs.number('controller.noise', 'Measurement noise')}
    ${inputs.number('controller.seed', 'Its seed')}
    ${inputs.number('controller.threshold', 'Hysteresis threshold', { hint: 'The least gain that it acts on' })}
    ${inputs.number('controller.dwell_seconds', 'Hysteresis dwell', { hint: 'How long that gain must last' })}
    ${inputs.number('controller.interval_seconds', 'Decides every', { placeholder: 'automatic' })}`;
}

function failureFields(inputs: Inputs): TemplateResult {
  const at = 'workload.failures';
  const events = (inputs.store.get(`${at}.events`) ?? []) as Outage[];
  const setEvents = (changed: Outage[]): void =>
    inputs.store.patch({ workload: { failures: { events: changed } } });
  const outage = (event: Outage, index: number): TemplateResult => html`
    ${inputs.number(`${at}.events[${index}].at_seconds`, `Outage ${index + 1} starts at`)}
    ${inputs.number(`${at}.events[${index}].nodes`, 'Nodes lost')}
    ${inputs.number(`${at}.events[${index}].down_seconds`, 'Back after', { placeholder: 'never' })}
    <button class="link" @click=${() => setEvents(events.filter((other) => other !== event))}
      >Remove outage ${index + 1}</button>`;
  return html`
    ${inputs.number(`${at}.per_node_day`, 'Failures of a node a day')}
    ${inputs.number(`${at}.repair_seconds`, 'Mean repair time')}
    ${inputs.number(`${at}.checkpoint_seconds`, 'Checkpoint every')}
    <button class="link" @click=${() => setEvents([...events, { at_seconds: 3600 * (events.length + 1) }])}
      >Add an outage</button>
    ${events.map(outage)}`;
}

function lengthFields(inputs: Inputs): TemplateResult {
  const at = 'workload.lengths';
  if (inputs.has(`${at}.trace`)) return html`<p class="note full">They come from your trace.</p>`;
  return html`
    ${inputs.number(`${at}.median`, 'Median length')} ${inputs.number(`${at}.longest`, 'Longest')}
    ${inputs.number(`${at}.sigma`, 'Spread (log-normal σ)')} ${inputs.number(`${at}.steps`, 'Steps')}
    ${inputs.number(`${at}.run_steps`, 'A length holds for', { unit: 'steps' })}`;
}

export function workloadForm(inputs: Inputs): TemplateResult {
  const ramp = 'workload.batch_ramp';
  return html`
    ${inputs.section(ramp, 'The batch ramps up', { from_tokens: 2 ** 20 })}
    ${
      inputs.has(ramp)
        ? html`${inputs.number(`${ramp}.from_tokens`, 'From')}
            ${inputs.number(`${ramp}.share`, 'Over the first')} ${inputs.number(`${ramp}.stages`, 'Stages')}`
        : nothing
    }
    ${inputs.section('workload.lengths', 'Lengths vary by step', { median: 4096 })}
    ${inputs.has('workload.lengths') ? lengthFields(inputs) : nothing}
    ${inputs.section('workload.failures', 'Nodes fail', { per_node_day: 0.01 })}
    ${inputs.has('workload.failures') ? failureFields(inputs) : nothing}
    ${inputs.has('workload') ? inputs.number('workload.seed', 'Seed of the draws') : nothing}`;
}

function recommendationFields(inputs: Inputs, { memory_margin }: Recommendation): TemplateResult {
  return html`<div class="full">${inputs.number('training.memory_margin', 'Memory to keep free', {
    unit: '%',
    scale: 0.01,
    placeholder: formatNumber(100 * memory_margin),
    hint: 'Of each GPU. The default follows from our errors on measured runs.',
  })}</div>
    ${inputs.flag('plain_layouts', html`Only ${term('plain', 'plain layouts')}`)}`;
}

export function searchForm(inputs: Inputs, { plan, resolved: { model } }: Report): TemplateResult {
  const { store } = inputs;
  const ofExperts = model.active_params < model.total_params ? EXPERT_AXES : [];
  const axes = plan.capabilities.all_axes
    ? [...LIMITED_AXES, ...ofExperts]
    : LIMITED_AXES.slice(0, 3);
  return html`${plan.recommendation ? recommendationFields(inputs, plan.recommendation) : nothing}
    <p class="note full">List the values that each ${term('degree')} or setting may take, such as 1, 2, 4.</p>
    ${axes.map(
      ([
        axis,
        label,
      ]) => html`<ss-text list .store=${store} path="search.${axis}" .label=${Object.hasOwn(glossary, axis) ? term(axis as TermName, label) : label}
      placeholder="any" .hint=${choicesAt(`search.${axis}`)
        .map(({ value }) => value)
        .join(', ')}></ss-text>`,
    )}`;
}
