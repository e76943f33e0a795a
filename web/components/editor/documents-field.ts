import { css, html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { formatCount } from '../../charts/format.ts';
import { messageOf } from '../../engine/errors.ts';
import type { Documents } from '../../engine/types/generated/fields.ts';
import { define } from '../define.ts';
import { Field } from '../fields/field.ts';
import { progressLine } from '../frame/progress-line.ts';
import { bringIn, type Refusal, standingImport } from '../import/bring-in.ts';
import { fileSources, type Source } from '../import/sources.ts';
import { setDocuments, writtenDocuments } from '../packing/documents.ts';
import { Latest } from '../state/latest.ts';
import type { Change, Store } from '../state/store.ts';
import { term } from '../wording/term.ts';
import { Inputs } from './inputs.ts';

/** A start to edit from. */
const LOG_NORMAL = { median: 1024, sigma: 1.5 };

const PACKINGS = {
  best: 'The fastest way',
  padded: 'Padded',
  packed: 'Packed',
  balanced: 'Balanced',
  dynamic: 'Dynamic (Megatron’s dev branch)',
  hybrid: 'Hybrid (released Megatron)',
};

/** A value of the menu: a preset's name, or one of the three other kinds. */
function kindOf(documents: Documents | undefined): string {
  if (!documents) return 'none';
  return documents.preset ?? (documents.lengths || documents.histogram ? 'own' : 'log-normal');
}

/** One phase's documents: none, a log-normal, a preset, or the reader's own lengths. */
class DocumentsField extends Field {
  static override properties = { phase: { type: Number } };
  declare store: Store;
  declare phase: number;
  /** The reader chose their own lengths, and has yet to give them. */
  private awaitsLengths = false;
  private readonly reading = new Latest<void>(() => this.requestUpdate());
  private refusal = '';

  static override styles = [
    ...Field.styles,
    css`
      .parts { display: grid; gap: 10px 14px; align-items: start; margin-top: 8px;
        grid-template-columns: repeat(auto-fill, minmax(140px, 1fr)); }
      .full { grid-column: 1 / -1; }
      .entry { display: flex; gap: 8px; align-items: end; margin-top: 6px; }
      textarea { flex: 1; min-width: 0; resize: vertical; }
      input[type='file'] { width: 100%; font-size: 13px; }
    `,
  ];

  protected override follow(change: Change): void {
    if (change.kind === 'scenario') [this.awaitsLengths, this.refusal] = [false, ''];
    super.follow(change);
  }

  private choose({ detail: kind }: CustomEvent<string>): void {
    this.reading.cancel();
    [this.refusal, this.awaitsLengths] = ['', kind === 'own'];
    this.requestUpdate();
    if (kind === 'own' || kind === kindOf(writtenDocuments(this.store, this.phase))) return;
    const documents = kind === 'log-normal' ? LOG_NORMAL : kind;
    setDocuments(this.store, this.phase, kind === 'none' ? undefined : documents);
  }

  private read(sources: Source[]): void {
    if (sources.length === 0) return;
    const { store, phase } = this;
    this.refusal = '';
    this.reading.cancel();
    this.reading.ask(async (signal, onProgress) => {
      const outcome = await bringIn(store, sources, signal, {
        lengths: { lengths_as: 'documents', phase },
        onProgress,
      }).catch((error): Refusal => ({ problem: messageOf(error) }));
      if (signal.aborted) return;
      if (typeof outcome === 'object') this.refusal = outcome.problem;
      else store.setView({ phase });
    });
    this.requestUpdate();
  }

  private held({ lengths, histogram }: Documents): string {
    const [imported, untouched] = standingImport(this.store) ?? [];
    if (imported?.kind === 'documents' && untouched && this.store.phase === this.phase) {
      return [imported.summary, ...imported.warnings].join(' ');
    }
    if (lengths) return `It holds ${formatCount(lengths.length, 'length')}.`;
    return histogram ? `It holds a histogram of ${formatCount(histogram.length, 'bin')}.` : '';
  }

  private ownLengths(documents: Documents | undefined): TemplateResult {
    const choose = ({ target }: Event): void => {
      const input = target as HTMLInputElement;
      this.read(fileSources(input.files ?? []));
      input.value = '';
    };
    const submit = (event: Event): void => {
      event.preventDefault();
      const box = this.renderRoot.querySelector('textarea') as HTMLTextAreaElement;
      if (box.value.trim()) this.read([async () => ({ file: box.value })]);
      else box.focus();
    };
    return html`<form class="full" @submit=${submit}>
      <label for="file">A column of lengths in tokens, a JSON list or a histogram</label>
      <input id="file" type="file" @change=${choose}>
      <div class="entry">
        <textarea rows="2" spellcheck="false" aria-label="Paste the lengths" placeholder="Or paste them"></textarea>
        <button>Read</button>
      </div>
      <p class="problem" role="alert">${this.refusal}</p>
      <p class="note" role="status">${this.reading.pending ? 'Reading…' : this.held(documents ?? {})}</p>
      ${progressLine(this.reading, ', so the lengths are not read')}
    </form>`;
  }

  private parts(kind: string, documents: Documents | undefined): TemplateResult {
    const inputs = new Inputs(this.store);
    const at = `phases[${this.phase}]`;
    const isLogNormal = kind === 'log-normal';
    const tail = html`${term('tail', 'Tail')}, σ`;
    const settings = html`${isLogNormal ? inputs.number(`${at}.documents.median`, 'Median length') : nothing}
      ${inputs.number(`${at}.documents.sigma`, tail, { hint: isLogNormal ? '' : 'Empty for the measured one.' })}
      <div class="full">${inputs.choice(`${at}.packing`, 'Plan and launch with', PACKINGS, PACKINGS.best)}</div>`;
    return html`<div class="parts">${kind === 'own' ? this.ownLengths(documents) : nothing}
      ${kind === kindOf(documents) ? settings : nothing}</div>`;
  }

  protected override render(): TemplateResult {
    const documents = writtenDocuments(this.store, this.phase);
    const kind = this.awaitsLengths ? 'own' : kindOf(documents);
    const presets = this.store.catalog.documents;
    const options = [
      { value: 'none', label: 'None: every sequence is full' },
      ...presets.map(({ name, label }) => ({ value: name, label })),
      { value: 'log-normal', label: 'A log-normal distribution' },
      { value: 'own', label: 'Your own lengths' },
    ];
    return html`<ss-choice .label=${this.label} .options=${options} .value=${live(kind)}
        .hint=${presets.find(({ name }) => name === kind)?.credit} @change=${this.choose}></ss-choice>
      ${kind === 'none' ? nothing : this.parts(kind, documents)}`;
  }
}

define('ss-documents', DocumentsField);
