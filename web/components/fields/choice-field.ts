import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { define } from '../define.ts';
import { Field } from './field.ts';

export interface Option {
  value: unknown;
  label: string;
  /** The heading that it stands under. A group’s options must be next to each other. */
  group?: string;
}

/** One of a few values. A current value that is not among them is listed as `other`. */
class ChoiceField extends Field {
  static override properties = { options: { attribute: false }, other: {} };
  declare options: Option[];
  declare other: string | undefined;

  private choose(event: Event): void {
    const option = this.options[(event.target as HTMLSelectElement).selectedIndex];
    if (option) this.commit(option.value);
    this.store?.endEdit();
  }

  protected override render(): TemplateResult {
    const { current, options } = this;
    const chosen = options.findIndex((option) => option.value === current);
    const headings = [...new Set(options.map(({ group }) => group))];
    const under = (heading: string | undefined): unknown[] =>
      options.map(({ label, value, group }, index) =>
        group === heading
          ? html`<option value=${String(value)} .selected=${live(index === chosen)}>${label}</option>`
          : nothing,
      );
    return html`
      ${this.drawLabel()}
      <select id="input" name=${this.path ?? nothing} aria-describedby="messages"
        aria-invalid=${this.problem !== undefined} @change=${this.choose}>
        ${headings.map((heading) =>
          heading ? html`<optgroup label=${heading}>${under(heading)}</optgroup>` : under(heading),
        )}
        ${chosen < 0 ? html`<option .selected=${live(true)}>${this.other ?? 'Custom'}</option>` : nothing}
      </select>
      ${this.drawMessages()}`;
  }
}

define('ss-choice', ChoiceField);
