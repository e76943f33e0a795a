import {
  css,
  html,
  LitElement,
  nothing,
  type PropertyDeclarations,
  type TemplateResult,
} from 'lit';
import { isWithin } from '../state/paths.ts';
import type { Change, SideEdit, Store } from '../state/store.ts';
import { baseStyles } from '../style/styles.ts';
import { problemWords, type Wording, wordingsOf } from './problem-words.ts';

/**
 * A labelled control. With a `store` and a `path` it edits the scenario and shows the engine's
 * complaint beside itself; without them it holds `value`. Either way it fires `change`.
 */
export abstract class Field extends LitElement {
  static override properties: PropertyDeclarations = {
    store: { attribute: false },
    value: { attribute: false },
    path: {},
    sideEdit: { attribute: false },
    label: {},
    hint: {},
    compact: { type: Boolean },
  };
  declare store: Store | undefined;
  declare value: unknown;
  declare path: string | undefined;
  declare sideEdit: SideEdit | undefined;
  /** Text, or a template such as a glossary term. */
  declare label: unknown;
  declare hint: string | undefined;
  /** Keeps the label for screen readers alone, as in a table. */
  declare compact: boolean;
  /** The reader's own keystrokes, kept for as long as the field has the focus. */
  protected draft: string | undefined;
  private unsubscribe: (() => void) | undefined;

  static override styles = [
    baseStyles,
    css`
      :host { position: relative; font-size: 14px; }
      label { display: block; margin-bottom: 3px; color: var(--ss-muted); font-size: 13px; }
      p { margin: 3px 0 0; }
      p:empty { margin: 0; }
      p.note { font-size: 12px; }
      select { width: 100%; text-overflow: ellipsis; }
    `,
  ];

  protected get current(): unknown {
    return this.store && this.path ? this.store.get(this.path) : this.value;
  }

  protected get wording(): Wording {
    const drawn = this.renderRoot.querySelector('label')?.textContent;
    return { label: (typeof this.label === 'string' ? this.label : (drawn ?? '')).trim() };
  }

  protected get problem(): string | undefined {
    const { store, path } = this;
    if (!path || !store?.problem || !isWithin(store.problem.field, path)) return undefined;
    return problemWords(store, store.problem, [path, this.wording]);
  }

  /** Undo and Back replace what is being typed. */
  protected follow({ kind }: Change): void {
    if (kind === 'scenario') this.draft = undefined;
    this.requestUpdate();
  }

  protected endDraft(): void {
    this.draft = undefined;
    this.store?.endEdit();
    this.requestUpdate();
  }

  /** Of the fields that share a path, the one in use names it. */
  protected nameThePath(): void {
    if (this.store && this.path) wordingsOf(this.store).set(this.path, this.wording);
  }

  protected override updated(): void {
    if (this.store && this.path && !wordingsOf(this.store).has(this.path)) this.nameThePath();
  }

  protected commit(value: unknown): void {
    this.nameThePath();
    if (this.store && this.path) this.store.set(this.path, value, this.sideEdit);
    else this.value = value;
    this.dispatchEvent(new CustomEvent('change', { detail: value }));
  }

  protected drawLabel(): TemplateResult {
    return html`<label id="label" for="input" class=${this.compact ? 'spoken' : nothing}
      >${this.label}</label>`;
  }

  protected drawMessages(hint = this.hint): TemplateResult {
    return html`<div id="messages"><p class="problem" aria-live="polite">${this.problem}</p><p
      class="note">${this.problem ? nothing : hint}</p></div>`;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.unsubscribe = this.store?.subscribe((change) => this.follow(change));
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.unsubscribe?.();
  }
}
