import { html, nothing, type TemplateResult } from 'lit';
import { linkIfItFits } from '../state/source.ts';
import type { Report, Store } from '../state/store.ts';
import { progressLine } from './progress-line.ts';

export function versionNotice(
  store: Store,
  made: string | undefined,
): TemplateResult | typeof nothing {
  const running = store.catalog.engine_version;
  if (!made || made === running) return nothing;
  return html`<p class="notice" role="status">This was made with engine ${made}, and this is
      ${running}. The figures may have moved.</p>`;
}

export function planningLine({ answer, report }: Store): TemplateResult | typeof nothing {
  return progressLine(answer, report && '. Your edit is kept, and the figures are from before it');
}

/** What an embedded figure shows, and the way to the explorer at `site`. */
export function footer(store: Store, report: Report, site: string | undefined): TemplateResult {
  const link = site && linkIfItFits(store, site);
  return html`<footer>
      ${store.problem?.field ? html`<p class="problem">This is the last good answer. ${store.problem.message}</p>` : nothing}
      ${
        report.plan.cost_model === 'teaching'
          ? html`<span><b>Teaching formula.</b> It predicts no real job.</span>`
          : html`<span>${report.resolved.model.name} on ${report.resolved.accelerator.label}, predicted</span>`
      }
      ${
        link ? html`<a href=${link} target="_blank" rel="noopener">Open in Shardshift</a>` : nothing
      }
    </footer>`;
}
