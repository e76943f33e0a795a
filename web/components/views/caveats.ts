import { css, html, nothing, type TemplateResult } from 'lit';
import { formatLength, formatPercent, formatTokens, plural } from '../../charts/format.ts';
import type { PlanReport } from '../../engine/types/plan.ts';
import type { Report } from '../state/store.ts';
import { View } from '../view.ts';

/** The engine's doubts about the selected phase, and which other phases have some. */
function doubts({ phases }: PlanReport, selected: number): string[] {
  const own = phases[selected]?.trust?.notes.map((note) => note.text) ?? [];
  const others = phases
    .filter(({ trust }) => trust?.notes.some((note) => !own.includes(note.text)))
    .map(({ seq }) => formatLength(seq));
  if (others.length === 0) return own;
  const lengths = [...new Set(others)].join(', ');
  const rest = plural(
    others.length,
    `The phase at ${lengths} has notes of its own.`,
    `The phases at ${lengths} have notes of their own.`,
  );
  return [...own, rest];
}

/** How far to trust this answer, and what it assumes. */
export default class CaveatsView extends View {
  static override styles = [
    View.styles,
    css`ul { margin: 0; padding-left: 20px; } li { margin: 4px 0; }`,
  ];

  protected draw({ plan }: Report): TemplateResult {
    const trust = plan.phases[this.phase]?.trust;
    const teaching = html`<p class="prose">Not for a real run: the teaching formula is there to be checked
      with a pencil. The predictor, which plans real runs, is fitted to published
      training runs, and its record is below.</p>`;
    const band =
      trust &&
      html`<p class="prose">At ${formatTokens(plan.phases[this.phase]?.seq)}, expect a measured step to land within ${formatPercent(trust.error_band, 0)} of
        the prediction, nine times in ten${trust.calibrated ? ', with your own runs counted' : ''}. Layouts
        closer than ${formatPercent(trust.tie_band, 0)} are a tie.</p>`;
    const notes = [...doubts(plan, this.phase), ...plan.notes];
    return html`${plan.cost_model === 'teaching' ? teaching : band}
      ${notes.length > 0 ? html`<ul class="note">${notes.map((note) => html`<li>${note}</li>`)}</ul>` : nothing}`;
  }
}
