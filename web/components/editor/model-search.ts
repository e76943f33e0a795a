import { css, html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { formatCompact, formatCount } from '../../charts/format.ts';
import { runsOf } from '../../charts/kit/geometry.ts';
import { define } from '../define.ts';
import { Field } from '../fields/field.ts';
import { type ModelEntry, matchingModels } from './model-matches.ts';

const NO_MATCH =
  'No preset matches. Drop the model’s config.json on the page, or edit a shape below.';

/** Finds a preset by a part of its name, or by its name on the Hub. */
class ModelSearch extends Field {
  private named: string | undefined;
  private naming: Promise<void> = Promise.resolve();
  private active = 0;

  static override styles = [
    ...Field.styles,
    css`
      input { width: 100%; }
      [role='listbox'] { max-height: min(264px, 32dvh); margin-top: 4px; overflow-y: auto;
        border: 1px solid var(--ss-rule); border-radius: 4px; overscroll-behavior: contain; }
      .family { padding: 6px 8px 0; color: var(--ss-muted); font-size: 12px; font-weight: 600; }
      [role='option'] { display: flex; gap: 8px; align-items: center; justify-content: space-between;
        min-height: 30px; padding: 2px 8px; cursor: pointer; scroll-margin-top: 24px; }
      [role='option']:hover, [aria-selected='true'] { background: var(--ss-wash); }
      [aria-selected='true'] { box-shadow: inset 3px 0 var(--ss-accent); }
      small { color: var(--ss-muted); white-space: nowrap; }
      @media (pointer: coarse) { [role='option'] { min-height: 40px; } }
    `,
  ];

  /** None until something is typed, or the down arrow asks for them all. */
  private get found(): ModelEntry[] {
    const { draft, store } = this;
    return draft === undefined
      ? []
      : matchingModels(store?.catalog.models ?? [], draft, this.named);
  }

  private search(text: string): void {
    [this.draft, this.named, this.active] = [text, undefined, 0];
    this.requestUpdate();
    if (!this.store || !text.trim()) return;
    this.naming = this.store.engine
      .call('scenario', { scenario: { version: 1, model: text.trim() } })
      .then(
        ({ model }) => {
          if (this.draft !== text) return;
          this.named = model.name;
          this.requestUpdate();
        },
        () => undefined, // the text is not a whole name
      );
  }

  private choose(model: ModelEntry | undefined): void {
    if (!model) return;
    this.commit(model.name);
    this.endDraft();
  }

  private async onKey(event: KeyboardEvent): Promise<void> {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      const count = this.found.length;
      if (this.draft === undefined) this.search('');
      else if (count > 0) this.active = (this.active + step + count) % count;
      this.requestUpdate();
      await this.updateComplete;
      this.renderRoot.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: 'nearest' });
    } else if (event.key === 'Enter') {
      await this.naming;
      this.choose(this.found[this.active]);
    } else if (event.key === 'Escape' && this.draft !== undefined) {
      event.stopPropagation(); // it would close the editor too
      this.endDraft();
    }
  }

  private list(matches: ModelEntry[]): TemplateResult {
    const option = (model: ModelEntry): TemplateResult => {
      const { label, total_params: total, active_params: active } = model;
      const index = matches.indexOf(model);
      return html`<div role="option" id="option-${index}" aria-selected=${index === this.active} @click=${() => this.choose(model)}
        >${label} <small>${formatCompact(total)}${active < total ? `, ${formatCompact(active)} active` : ''}</small></div>`;
    };
    // A press in the list leaves the focus in the box, which would close the list before the click.
    return html`<div role="listbox" id="list" aria-label="Presets" tabindex="-1" ?hidden=${matches.length === 0}
      @mousedown=${(event: Event) => event.preventDefault()}>
      ${runsOf(matches, (a, b) => a.family === b.family).map(
        (family) => html`<div role="group" aria-label=${family[0].family}>
          <div class="family" aria-hidden="true">${family[0].family}</div>${family.map(option)}</div>`,
      )}</div>`;
  }

  protected override render(): TemplateResult {
    const { found: matches, draft } = this;
    const open = matches.length > 0;
    return html`
      ${this.drawLabel()}
      <input id="input" type="text" role="combobox" aria-autocomplete="list" aria-controls="list"
        aria-expanded=${open} aria-activedescendant=${open ? `option-${this.active}` : nothing}
        autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="go"
        placeholder="gemma 27b, or Qwen/Qwen3-8B" .value=${live(draft ?? '')}
        @input=${({ target }: Event) => this.search((target as HTMLInputElement).value)}
        @keydown=${this.onKey} @blur=${this.endDraft}>
      ${this.list(matches)}
      <p class="note" role="status">${draft === undefined ? nothing : open ? formatCount(matches.length, 'preset') : NO_MATCH}</p>`;
  }

  /** The menu beside it names the path, and shows its problems. */
  protected override nameThePath(): void {}
}

define('ss-model-search', ModelSearch);
