import { css, html, type TemplateResult } from 'lit';
import { type ControlRequest, control, parseControls } from '../controls.ts';
import type { Report } from '../store.ts';
import { View } from '../view.ts';

const TEACHING = parseControls('seq memory gpus gpus_per_node');
const TRANSFORMER = parseControls('model accelerator gpus seq');

/** The reader's controls: those that the author names, or the four that matter most. */
export default class ControlsView extends View {
  private requests: ControlRequest[] = [];

  static override styles = [
    View.styles,
    css`
      .fields { gap: 10px 36px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 225px), 1fr)); }
    `,
  ];

  override configure(controls: string): void {
    this.requests = parseControls(controls);
  }

  protected draw({ plan }: Report): TemplateResult {
    const usual = plan.cost_model === 'teaching' ? TEACHING : TRANSFORMER;
    const requests = this.requests.length > 0 ? this.requests : usual;
    return html`<div class="fields" role="group" aria-label="Controls">
      ${requests.map((request) => control(this.store, request))}
    </div>`;
  }
}
