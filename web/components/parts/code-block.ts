import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { define } from '../define.ts';
import { saveFile } from '../figure/save.ts';
import { baseStyles } from '../style/styles.ts';
import { flagStyles, withFlags } from '../wording/flag-words.ts';

const CONFIRM_MS = 2000;

/**
 * Text to take away, under a label. With `file`, it can also be downloaded under that name. Either
 * way it fires `taken`.
 */
class CodeBlock extends LitElement {
  static override properties = {
    label: {},
    file: {},
    text: { attribute: false },
    said: { state: true },
  };
  declare label: string;
  declare file: string | undefined;
  declare text: string;
  declare private said: string | undefined;

  static override styles = [
    baseStyles,
    flagStyles,
    css`
      .row { gap: 0 14px; margin-bottom: 4px; font-size: 13px; }
      b { margin-right: auto; font-weight: 600; }
      span { color: var(--ss-muted); }
    `,
  ];

  private announce(): void {
    this.dispatchEvent(new Event('taken', { bubbles: true }));
  }

  private download(): void {
    this.announce();
    saveFile(this.file ?? '', this.text);
  }

  private async copy(): Promise<void> {
    this.announce();
    try {
      await navigator.clipboard.writeText(this.text);
      this.said = 'Copied';
    } catch {
      // A page that is framed, or not served securely, may have no clipboard.
      getSelection()?.selectAllChildren(this.renderRoot.querySelector('pre') as HTMLElement);
      this.said = 'Selected: now copy it';
    }
    setTimeout(() => {
      this.said = undefined;
    }, CONFIRM_MS);
  }

  protected override render(): TemplateResult {
    const { label, file, text } = this;
    return html`<div class="row"><b>${label}</b><span role="status">${this.said}</span>
        <button class="link" aria-label="Copy ${label}" @click=${this.copy}>Copy</button>
        ${file ? html`<button class="link" aria-label="Download ${file}" @click=${this.download}>Download</button>` : nothing}
      </div>
      <pre>${withFlags(text)}</pre>`;
  }
}

define('ss-code', CodeBlock);
