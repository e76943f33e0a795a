import { css, html, nothing, type TemplateResult } from 'lit';
import { formatTokens } from '../../charts/format.ts';
import { PACKING_TITLE } from '../../charts/packing/packing.ts';
import { whyUnmixable } from '../../charts/scenes/documents.ts';
import { noDocumentsPanel, packingPanel, packingRequest } from '../../charts/scenes/packing.ts';
import type { PackReport } from '../../engine/types/pack.ts';
import { control, parseControls } from '../fields/controls.ts';
import { setDocuments, writtenDocuments } from '../packing/documents.ts';
import { lengthsInWords } from '../packing/lengths-words.ts';
import { PackView } from '../packing/pack-view.ts';
import type { Report } from '../state/store.ts';
import { glossed } from '../wording/words.ts';

/** One step of mixed documents on the GPUs, under a slider for the tail of their lengths. */
export default class PackingView extends PackView {
  static override styles = [
    ...PackView.styles,
    css`
      .tail { display: grid; gap: 0 36px; align-items: center; margin-bottom: 14px;
        grid-template-columns: repeat(auto-fit, minmax(min(100%, 280px), 1fr)); }
      /* Room for its longest wording, so that the picture stays put under a drag. */
      .tail .note { display: grid; align-content: center; justify-items: start; min-height: 66px; margin: 0; }
      .prose { margin: 14px 0 6px; font-size: 17px; }
      summary { color: var(--ss-muted); font-size: 13px; }
      ul { margin: 0; padding-left: 18px; }
    `,
  ];

  /** The author has put the slider among the figure's controls. */
  private lendsSlider = false;

  override configure(controls: string): void {
    this.lendsSlider = parseControls(controls).some(({ name }) => name === 'tail');
  }

  /** The slider, beside what its tail means in tokens. */
  private tail(phase: number): TemplateResult {
    const { store } = this;
    const { sigma, ...measured } = writtenDocuments(store, phase) ?? {};
    const isStretched = sigma !== undefined && measured.median === undefined;
    const packed = this.packed.result;
    return html`<div class="tail">
      ${this.lendsSlider ? nothing : control(store, { name: 'tail' })}
      <p class="note">${packed && lengthsInWords(packed)}
        <button class="link" ?hidden=${!isStretched} @click=${() => setDocuments(store, phase, measured)}
          >Back to the measured tail</button></p>
    </div>`;
  }

  private invitation(): TemplateResult {
    const [preset] = this.store.catalog.documents;
    return html`${this.panel(noDocumentsPanel(this.seen, 'packing', PACKING_TITLE))}
      <button ?hidden=${Boolean(whyUnmixable(this.seen))} @click=${() => setDocuments(this.store, this.phase, preset.name)}
        >Try ${preset.label.toLowerCase()}</button>`;
  }

  /** Among the phases that have documents. */
  private phaseChoice({ resolved }: Report, shown: number): TemplateResult | typeof nothing {
    const options = resolved.scenario.phases.flatMap(({ documents, seq }, value) =>
      documents ? { value, label: `Phase ${value + 1}, up to ${formatTokens(seq)}` } : [],
    );
    if (resolved.scenario.phases.length < 2) return nothing;
    return html`<div class="fields"><ss-choice label="The documents of" .options=${options} .value=${shown}
      @change=${({ detail }: CustomEvent<number>) => this.store.setView({ phase: detail })}></ss-choice></div>`;
  }

  private figure(packed: PackReport): TemplateResult {
    const { text, notes, documents } = packed;
    const caption = documents.credit ? `The lengths are those of ${documents.credit}.` : '';
    return html`${this.panel(packingPanel(this.seen, packed), { caption })}
      <p class="prose">${glossed(text)}</p>
      <details ?hidden=${notes.length === 0}><summary>What this assumes</summary>
        <ul class="note">${notes.map((note) => html`<li>${note}</li>`)}</ul></details>`;
  }

  protected draw(report: Report): TemplateResult {
    const request = packingRequest(this.seen);
    if (!request) return this.invitation();
    return html`${this.phaseChoice(report, request.phase)} ${this.tail(request.phase)}
      ${this.packed.show((packed) => this.figure(packed))}`;
  }
}
