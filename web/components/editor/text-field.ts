import { css, html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { define } from '../define.ts';
import { Field } from '../fields/field.ts';

function itemOf(word: string): number | boolean | string {
  if (word === 'true' || word === 'false') return word === 'true';
  return /^\d+$/.test(word) ? Number(word) : word;
}

function written(value: unknown): string {
  if (Array.isArray(value)) return value.join(', ');
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  // An empty list has no written form, and is the default.
  return Object.entries(value)
    .filter(([, item]) => [item].flat().length > 0)
    .map(([key, item]) => `${key}=${[item].flat().join(key === 'stage_layers' ? ':' : '|')}`)
    .join(',');
}

/** Words, or with `list` the values between their commas. Empty text restores the default. */
class TextField extends Field {
  static override properties = { list: { type: Boolean }, placeholder: {} };
  declare list: boolean;
  declare placeholder: string;

  static override styles = [...Field.styles, css`input { width: 100%; }`];

  private type({ target }: Event): void {
    const text = (target as HTMLInputElement).value;
    const words = text.match(/[^\s,;|]+/g);
    this.draft = text;
    this.commit(words ? (this.list ? words.map(itemOf) : text) : undefined);
  }

  protected override render(): TemplateResult {
    return html`${this.drawLabel()}
      <input id="input" type="text" name=${this.path} autocomplete="off" spellcheck="false"
        autocapitalize="off" aria-describedby="messages" aria-invalid=${this.problem !== undefined}
        placeholder=${this.placeholder} .value=${live(this.draft ?? written(this.current))}
        @input=${this.type} @blur=${this.endDraft}>
      ${this.drawMessages()}`;
  }
}

define('ss-text', TextField);
