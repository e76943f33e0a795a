import { html, nothing, type TemplateResult } from 'lit';
import { formatCount, formatTokens } from '../../charts/format.ts';
import type { LogDigest, WatchReport } from '../../engine/types/watch.ts';
import { Inputs } from '../editor/inputs.ts';
import '../editor/text-field.ts';
import { control } from '../fields/controls.ts';
import type { Store } from '../state/store.ts';
import { term } from '../wording/term.ts';
import { layoutWords } from '../wording/words.ts';

/** What a log that states its job says of its latest launch. */
export function statedJob({ states_job, launches }: WatchReport): TemplateResult | typeof nothing {
  const launch = launches.at(-1);
  if (!states_job || !launch) return nothing;
  return html`<p class="detail">The job runs ${layoutWords(launch)} on
    ${formatCount(launch.gpus, 'GPU')}, with sequences of ${formatTokens(launch.seq)}.</p>`;
}

/** A field for each part of the job that the log leaves to the scenario. */
export function unstatedJob(store: Store, report: WatchReport): TemplateResult | typeof nothing {
  const { launches, form } = store.view.log as LogDigest;
  const accelerator = control(store, { name: 'accelerator' });
  if (report.states_job) {
    return launches.some(({ device }) => device)
      ? nothing
      : html`<div class="fields" role="group" aria-label="The job">${accelerator}</div>`;
  }
  const statesBatch =
    form === 'trainer_state' || launches.some(({ global_batch }) => global_batch > 0);
  const inputs = new Inputs(store);
  const seq = report.launches.at(-1)?.seq;
  const logged = store.report?.resolved.scenario.phases.findIndex((phase) => phase.seq === seq);
  const at = `phases[${Math.max(0, logged ?? 0)}]`;
  return html`<div class="fields" role="group" aria-label="The job">
    ${control(store, { name: 'model' })} ${accelerator} ${inputs.number('cluster.gpus', 'GPUs')}
    ${inputs.number(`${at}.seq`, term('seq', 'Length'))}
    ${statesBatch ? nothing : inputs.number('training.batch_tokens', 'Batch')}
    ${report.total_steps === null && store.get(`${at}.tokens`) ? inputs.number(`${at}.tokens`, 'To train') : nothing}
    <ss-text .store=${store} path="baseline" label="Your layout" placeholder="dp=8,tp=8,micro_batch=1"></ss-text>
  </div>`;
}
