import { html, nothing, type TemplateResult } from 'lit';
import type { Recommendation } from '../../engine/types/plan.ts';
import type { Store } from '../state/store.ts';
import { glossed } from '../wording/words.ts';

function plainButton(store: Store, { held_plain, can_be_plain }: Recommendation): unknown {
  if (!held_plain && !can_be_plain) return nothing;
  return html`<button class="link" @click=${() => store.patch({ plain_layouts: held_plain ? null : true })}
    >${held_plain ? 'Allow any layout' : 'Use plain layouts'}</button>`;
}

/** Under the verdict: what the margin of memory costs, and the plain layout beside an odd one. */
export function recommendationNotes(store: Store, notes: Recommendation): TemplateResult {
  const { warning, margin_text, margin_cost, plain_text } = notes;
  return html`
    ${warning ? html`<div class="callout bad"><p>${glossed(warning)}</p></div>` : nothing}
    ${margin_text ? html`<p class="trust ${margin_cost > 0 ? '' : 'minor'}">${glossed(margin_text)}</p>` : nothing}
    ${plain_text ? html`<p class="trust">${glossed(plain_text)} ${plainButton(store, notes)}</p>` : nothing}`;
}
