import { css, html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { messageOf } from '../../engine/errors.ts';
import { hubName } from '../../engine/hub.ts';
import type { LengthsKind } from '../../engine/types/import.ts';
import { type Task, taskOf, undoOnPage } from '../explorer/tasks.ts';
import { progressLine } from '../frame/progress-line.ts';
import {
  type Bringing,
  bringIn,
  type OtherReading,
  type Refusal,
  standingImport,
  undoImport,
} from '../import/bring-in.ts';
import { findings } from '../import/findings.ts';
import { fileSources, type Source, textSource } from '../import/sources.ts';
import { type OpenJob, suppliedIn, supplyForm } from '../import/supply.ts';
import { isTyping } from '../import/typing.ts';
import { reasons, yourLayout, yoursAgainstPlan } from '../import/your-layout.ts';
import { Latest } from '../state/latest.ts';
import type { Change, Report } from '../state/store.ts';
import { View } from '../view.ts';
import { flagStyles } from '../wording/flag-words.ts';

const READINGS: Record<LengthsKind, string> = {
  documents: 'Read as the lengths of documents',
  trace: 'Read as one length for each step',
};

/** The files that each visitor is likely to have. The box reads any kind for anyone. */
const ANY_FILE = html`a <code>config.json</code>, a training script or recipe with the files that it
  uses, a job’s log, your documents’ lengths, or a table of phases or runs`;
const FILES_OF_TASK: Partial<Record<Task, TemplateResult>> = {
  tune: html`your recipe or training script with the files that it uses, a model’s
    <code>config.json</code>, or your samples’ lengths`,
  watch: html`the job’s log, its launch script, or both together`,
};

/** Brings the reader's own files into the scenario, and sets their layout against the best. */
export default class ImportView extends View {
  private problem = '';
  /** The files of a job that could not be read without more. */
  private waiting: OpenJob | undefined;
  /** Lengths that were refused as a trace or as phases, and may be documents'. */
  private refused: OtherReading | undefined;
  /** Stray numbers were pasted, and wait in the box. */
  private asking = false;
  private readonly reading = new Latest<void>(() => this.requestUpdate());
  private over = false;
  private listening: AbortController | undefined;

  private readonly compared = this.ask('compare', () =>
    this.store.view.log ? undefined : yoursAgainstPlan(this.seen),
  );

  static override styles = [
    View.styles,
    flagStyles,
    css`
      form { margin-bottom: 12px; padding: 12px 14px; border: 1px dashed var(--ss-faint); border-radius: 6px; }
      form.over { border-color: var(--ss-accent); background: var(--ss-wash); }
      form p { margin-bottom: 8px; }
      .entry { display: flex; gap: 8px; align-items: end; }
      textarea { flex: 1; min-width: 0; resize: vertical; }
      textarea:not(:placeholder-shown) { font-family: var(--ss-mono); }
      form:has(#files:focus-visible) label { outline: 2px solid var(--ss-accent); }
      label[for] { color: var(--ss-accent); cursor: pointer; }
      label[for]:hover { text-decoration: underline; }
      .supply { border-style: solid; border-color: var(--ss-rule); }
      .fields { display: grid; grid-template-columns: repeat(auto-fill, minmax(160px, 1fr)); gap: 8px 12px; margin: 8px 0; }
      .fields label { display: grid; gap: 2px; align-content: start; font-size: 13px; overflow-wrap: anywhere; }
      .fields :is(input, select) { width: 100%; min-width: 0; box-sizing: border-box; }
      .supply button { margin-top: 4px; }
      ul { margin: 0 0 12px; padding-left: 18px; color: var(--ss-muted); font-size: 13px; overflow-wrap: anywhere; }
      .names code { margin-right: 6px; }
      h3 { margin-top: 16px; }
      table { width: 100%; margin-bottom: 12px; border-collapse: collapse; font-size: 13px; }
      th, td { padding: 4px 0 4px 10px; border-bottom: 1px solid var(--ss-rule); text-align: right;
        font-variant-numeric: tabular-nums; }
      tr > :nth-child(-n + 2) { text-align: left; }
      tr > :first-child { padding-left: 0; }
      tr > :last-child { white-space: nowrap; }
    `,
  ];

  private get box(): HTMLTextAreaElement | null {
    return this.renderRoot.querySelector('textarea');
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.listening = new AbortController();
    const options = { signal: this.listening.signal };
    const area: GlobalEventHandlers = this.store.ownsPage ? window : this;
    area.addEventListener('dragover', (event) => this.drag(event, true), options);
    area.addEventListener('dragleave', (event) => this.drag(event, false), options);
    area.addEventListener('drop', (event) => this.drop(event), options);
    area.addEventListener('paste', (event) => this.paste(event), options);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.listening?.abort();
  }

  private drag(event: DragEvent, over: boolean): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (over === this.over) return;
    this.over = over;
    this.requestUpdate();
  }

  private drop(event: DragEvent): void {
    // Another part of the page may have a drop zone of its own.
    const taken = event.defaultPrevented;
    this.drag(event, false);
    if (!taken) void this.bringIn(fileSources(event.dataTransfer?.files ?? []));
  }

  private paste(event: ClipboardEvent): void {
    if (isTyping(event)) return;
    const text = event.clipboardData?.getData('text') ?? '';
    if (this.box && text) this.box.value = text;
    // Nothing is fetched until the reader asks.
    if (hubName(text)) this.box?.focus();
    else if (text) void this.bringIn([textSource(text)], { unasked: true });
    else void this.bringIn(fileSources(event.clipboardData?.files ?? []));
  }

  private choose(event: Event): void {
    const input = event.target as HTMLInputElement;
    void this.bringIn(fileSources(input.files ?? []));
    input.value = '';
  }

  private submit(event: Event): void {
    event.preventDefault();
    const text = this.box?.value ?? '';
    if (text.trim()) void this.bringIn([textSource(text)]);
    else this.box?.focus();
  }

  private press(event: KeyboardEvent): void {
    const isName = hubName(this.box?.value ?? '') !== undefined && !event.shiftKey;
    if (event.key === 'Enter' && (isName || event.ctrlKey || event.metaKey)) this.submit(event);
  }

  protected override follow(change: Change): void {
    super.follow(change);
    if (change.kind !== 'scenario') return;
    [this.problem, this.asking, this.waiting] = ['', false, undefined];
    this.requestUpdate();
  }

  /** The newest import wins, so that a fetch that hangs holds up no file. */
  private async bringIn(sources: Source[], how: Bringing = {}): Promise<void> {
    if (sources.length === 0 && !how.job) return;
    this.reading.cancel();
    await new Promise((resolve) =>
      this.reading.ask((signal, onProgress) =>
        this.read(sources, signal, { ...how, onProgress }).then(() => void setTimeout(resolve)),
      ),
    );
    await this.updateComplete;
    // A log's answer stands above this box, at the top of the page.
    const isLog = !this.problem && standingImport(this.store)?.[0].kind === 'log';
    if (isLog && this.store.ownsPage) window.scrollTo(0, 0);
    else this.scrollIntoView({ block: 'nearest' });
  }

  private async read(sources: Source[], signal: AbortSignal, how: Bringing): Promise<void> {
    [this.problem, this.asking] = ['', false];
    this.requestUpdate();
    const waiting = how.job ? undefined : this.waiting;
    const outcome = await bringIn(this.store, sources, signal, { ...how, waiting }).catch(
      (error): Refusal => ({ problem: messageOf(error) }),
    );
    if (signal.aborted) return;
    const refusal = typeof outcome === 'object' ? outcome : undefined;
    this.problem = refusal?.problem ?? '';
    this.waiting = refusal && (how.job ?? refusal.job ?? waiting);
    this.refused = refusal?.other;
    this.asking = outcome === false;
  }

  private get openJob(): OpenJob | undefined {
    return this.waiting ?? standingImport(this.store)?.[0].job;
  }

  private supply(event: Event): void {
    event.preventDefault();
    const form = (event.target as HTMLElement).closest('form') as HTMLFormElement;
    const more = form.elements.namedItem('more') as HTMLInputElement;
    const job = this.openJob && { ...this.openJob, supplied: suppliedIn(form) };
    void this.bringIn(fileSources(more.files ?? []), { job });
    more.value = '';
  }

  private undo(): void {
    undoOnPage(this.store);
    this.box?.focus();
  }

  /** `undoes` where the scenario holds the first reading of the same lengths. */
  private readAs({ files, kind }: OtherReading, undoes = false): TemplateResult {
    const sources = files.map((file) => async () => file);
    const read = async (): Promise<void> => {
      if (undoes) await undoImport(this.store);
      await this.bringIn(sources, { lengths: { lengths_as: kind } });
      this.renderRoot.querySelector<HTMLElement>('.reading')?.focus();
    };
    return html`<button class="reading" @click=${read}>${READINGS[kind]}</button>`;
  }

  private outcome(): unknown {
    if (this.reading.pending) return html`<p class="note">Reading…</p>`;
    if (this.asking) {
      const files = [{ file: this.box?.value ?? '' }];
      return html`<p>Nothing has changed. These numbers may be a trace of lengths, in place of your
          phases, or the documents that are mixed within a step.</p>
        <p class="row">${this.readAs({ files, kind: 'trace' })} ${this.readAs({ files, kind: 'documents' })}</p>`;
    }
    if (this.problem && this.refused) return html`<p>${this.readAs(this.refused)}</p>`;
    const [imported, untouched] = standingImport(this.store) ?? [];
    if (!imported || this.problem) return nothing;
    return html`<p class="note" ?hidden=${untouched}>As imported, before your edits:</p>
      ${findings(imported, untouched ?? false)}
      ${imported.other && untouched ? html`<p>${this.readAs(imported.other, true)}</p>` : nothing}
      <p>${imported.replaced}
        <button class="link" ?hidden=${!untouched} @click=${this.undo}>Undo the import</button></p>`;
  }

  protected draw({ plan }: Report): TemplateResult {
    const job = this.openJob;
    const task = this.store.ownsPage ? taskOf(this.store) : 'plan';
    return html`<form class=${this.over ? 'over' : ''} @submit=${this.submit}>
        <p>Drop ${FILES_OF_TASK[task] ?? ANY_FILE}.
          Or <label for="files">choose files</label>.
          <input id="files" class="spoken" type="file" multiple @change=${this.choose}></p>
        <div class="entry">
          <textarea rows="2" spellcheck="false" autocapitalize="off" aria-describedby="problem"
            aria-label="Paste a config, a script or a table, or type a model’s name on the Hugging Face Hub"
            placeholder=${task === 'watch' ? 'Or paste some of its lines' : 'Or paste one, or type a Hugging Face name: Qwen/Qwen3-8B'}
            @keydown=${this.press}></textarea>
          <button>Import</button>
        </div>
      </form>
      <p id="problem" class="problem" role="alert" ?hidden=${!this.problem}>${this.problem}</p>
      <div role="status">${this.outcome()}</div>
      ${progressLine(this.reading, ', so nothing is imported')}
      ${job ? keyed(job.files[0], supplyForm(job, this.store.catalog, this.supply)) : nothing}
      ${this.store.view.log ? nothing : yourLayout(plan)}
      ${this.compared.problem ? nothing : this.compared.show((compared) => reasons(this.seen, compared, this.theme))}`;
  }
}
