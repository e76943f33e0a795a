import { html, nothing, type TemplateResult } from 'lit';
import type { ImportReport } from '../../engine/types/import.ts';
import { withFlags } from '../wording/flag-words.ts';
import type { OtherReading } from './bring-in.ts';
import type { OpenJob } from './supply.ts';

/** What the history keeps of an import. */
export interface Imported extends Pick<ImportReport, 'kind' | 'summary' | 'warnings'> {
  answer: string[];
  ignored: string[];
  /** What it overwrote, in a sentence; empty where that is nothing. */
  replaced: string;
  job: OpenJob | undefined;
  other?: OtherReading | undefined;
}

function ignoredNames({ kind, ignored }: Imported): TemplateResult | typeof nothing {
  if (ignored.length === 0) return nothing;
  return html`<details><summary>Ignored ${kind === 'recipe' ? 'settings' : 'flags'} (${ignored.length})</summary>
    <p class="names">${ignored.map((name) => html`<code>${name}</code> `)}</p></details>`;
}

/**
 * The answer for a job, then what was read, assumed or left out. After an edit the answer no longer
 * holds, and the table of the reader's layout takes its place.
 */
export function findings(imported: Imported, untouched: boolean): TemplateResult {
  const [verdict, ...rest] = untouched ? imported.answer : [];
  return html`${verdict ? html`<p><b>${verdict}</b> ${rest.join(' ')}</p>` : nothing}
    <p>${imported.summary}</p>
    <ul ?hidden=${imported.warnings.length === 0}>
      ${imported.warnings.map((warning) => html`<li>${withFlags(warning)}</li>`)}
    </ul>
    ${ignoredNames(imported)}`;
}
