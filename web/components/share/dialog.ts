import { type CSSResultGroup, css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { messageOf } from '../../engine/errors.ts';
import { saveFile } from '../figure/save.ts';
import type { Report, Store } from '../state/store.ts';
import { baseStyles } from '../style/styles.ts';
import { uploadFolder } from './offline-copy.ts';
import { isOnThisComputer } from './site-address.ts';

interface Outcome {
  /** The action that it answers, and beside which it is shown. */
  action: string;
  text: string;
  failed?: boolean;
}

/** A modal dialog about what a store shows. It opens when it is added, and leaves when it closes. */
export abstract class Dialog extends LitElement {
  static override styles: CSSResultGroup = [
    baseStyles,
    css`
      :host { display: contents; }
      dialog { width: 640px; max-width: calc(100vw - 16px); max-height: calc(100dvh - 16px);
        padding: 0; border: 1px solid var(--ss-rule); border-radius: 8px; color: inherit;
        background: var(--ss-paper); box-shadow: 0 12px 48px #0004; overscroll-behavior: contain;
        scroll-padding-top: 64px; }
      dialog::backdrop { background: #0008; }
      header { position: sticky; top: 0; z-index: 3; display: flex; gap: 16px; align-items: center;
        justify-content: space-between; padding: 14px clamp(14px, 3vw, 24px) 12px;
        border-bottom: 1px solid var(--ss-rule); background: var(--ss-paper); }
      h2 { margin: 0; font: 400 22px/1.3 var(--ss-serif); }
      .body { padding: 18px clamp(14px, 3vw, 24px) 22px; }
      .note { margin-bottom: 8px; }
      .code { width: 100%; font: 12.5px/1.5 var(--ss-mono); }
      .local { margin: 12px 0 0; padding: 10px 14px; border-left: 3px solid var(--ss-warn);
        background: var(--ss-wash); font-size: 13px; }
      .local p { margin-bottom: 8px; }
      .outcome { color: var(--ss-muted); font-size: 13px; overflow-wrap: anywhere; }
      .outcome.failed { color: var(--ss-bad); }
    `,
  ];

  protected readonly store: Store;
  protected abstract readonly heading: string;
  private outcome: Outcome | undefined;
  private unsubscribe: (() => void) | undefined;

  constructor(store: Store) {
    super();
    this.store = store;
  }

  protected abstract draw(report: Report): unknown;

  protected get folderName(): string {
    return `shardshift-${this.store.catalog.engine_version}`;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.unsubscribe = this.store.subscribe(() => this.requestUpdate());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.unsubscribe?.();
  }

  protected override firstUpdated(): void {
    this.renderRoot.querySelector('dialog')?.showModal();
  }

  private tell(outcome: Outcome | undefined): void {
    this.outcome = outcome;
    this.requestUpdate();
  }

  /** For when what was copied or saved is no longer what the dialog shows. */
  protected forgetOutcome(): void {
    this.tell(undefined);
  }

  /** Does the work, and shows what it returns or throws at `outcomeOf(action)`. */
  protected async attempt(action: string, work: () => Promise<string> | string): Promise<void> {
    this.tell({ action, text: 'Working…' });
    try {
      this.tell({ action, text: await work() });
    } catch (error) {
      this.tell({ action, text: messageOf(error), failed: true });
    }
  }

  protected outcomeOf(action: string): TemplateResult {
    const outcome = this.outcome?.action === action ? this.outcome : undefined;
    return html`<span role="status" class="outcome ${outcome?.failed ? 'failed' : ''}">${outcome?.text}</span>`;
  }

  /** Copies the field whose id is `text`. */
  protected copy(): Promise<void> {
    return this.attempt('copy', async () => {
      const field = this.renderRoot.querySelector('#text') as HTMLTextAreaElement;
      try {
        await navigator.clipboard.writeText(field.value);
        return 'Copied.';
      } catch {
        // Browsers keep the clipboard from a page that is served over plain HTTP.
        field.select();
        return document.execCommand('copy') ? 'Copied.' : 'It is selected: copy it by hand.';
      }
    });
  }

  protected async saveFolder(): Promise<string> {
    saveFile(`${this.folderName}.zip`, await uploadFolder(this.folderName));
    return `Unzip it, and upload ${this.folderName} beside your post.`;
  }

  protected folderButton(): TemplateResult {
    return html`<div class="row">
      <button @click=${() => this.attempt('folder', () => this.saveFolder())}>Download the folder</button>
      ${this.outcomeOf('folder')}
    </div>`;
  }

  protected localWarning(remedy: unknown): TemplateResult | typeof nothing {
    if (!isOnThisComputer()) return nothing;
    return html`<div class="local">
      <p><b>This address is on your computer, so others cannot open it.</b> ${remedy}</p>
      ${this.folderButton()}
    </div>`;
  }

  protected override render(): TemplateResult {
    const close = (): void => this.renderRoot.querySelector('dialog')?.close();
    const { report, problem, answer } = this.store;
    const stale = answer.cancelled
      ? html`<p class="problem">This is the scenario before your last edit, whose plan you cancelled.</p>`
      : problem &&
        html`<p class="problem">This is the scenario before your last edit, which the engine did not
        take: ${problem.message}</p>`;
    return html`<dialog aria-labelledby="heading" closedby="any" @close=${() => this.remove()}>
      <header><h2 id="heading">${this.heading}</h2><button @click=${close}>Close</button></header>
      <div class="body">${stale}${report && this.draw(report)}</div>
    </dialog>`;
  }
}
