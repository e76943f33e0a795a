import { css, html, type TemplateResult } from 'lit';
import {
  applies,
  type ControlRequest,
  control,
  hasOnePhase,
  parseControls,
} from '../fields/controls.ts';
import type { Store } from '../state/store.ts';
import { View } from '../view.ts';

function defaultControls(store: Store): string {
  if (!store.report?.plan.capabilities.real_job) return 'seq memory gpus gpus_per_node';
  return `model accelerator ${hasOnePhase(store) ? 'method gpus seq tokens' : 'gpus seq'}`;
}

/** The reader's controls: those that the author names, or the few that matter most. */
export default class ControlsView extends View {
  static override properties = { defaults: {} };
  /** In place of the default ones. Unlike an author's, each shows only where it applies. */
  declare defaults: string | undefined;
  private requests: ControlRequest[] = [];

  static override styles = [
    View.styles,
    css`
      :host { container-type: inline-size; }
      .fields { gap: 8px 36px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 200px), 1fr)); }
      /* Four controls stand in one row or in two, and never three and one. */
      @container (width < 908px) {
        .fields:has(> :nth-child(4)) { grid-template-columns: repeat(2, minmax(0, 1fr)); }
      }
      @container (width >= 700px) {
        .fields:has(> :nth-child(5)) { grid-template-columns: repeat(3, minmax(0, 1fr)); }
      }
      @container (width < 460px) {
        .fields { gap: 4px 16px; }
        [path$='.seq']::part(unit) { display: none; }
        /* Millions of tokens need the width. */
        [path$='.tokens'] { grid-column: 1 / -1; }
      }
    `,
  ];

  override configure(controls: string): void {
    this.requests = parseControls(controls);
  }

  protected draw(): TemplateResult {
    const defaults = parseControls(this.defaults ?? defaultControls(this.store)).filter(
      ({ name }) => applies(name, this.store),
    );
    const requests = this.requests.length > 0 ? this.requests : defaults;
    return html`<div class="fields" role="group" aria-label="Controls">
      ${requests.map((request) => control(this.store, request))}
    </div>`;
  }
}
