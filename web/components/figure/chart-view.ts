import { css, html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { describeWorkload } from '../../charts/kit/phases.ts';
import type { Panel } from '../../charts/scenes/scene.ts';
import { chosen } from '../../charts/scenes/seen.ts';
import '../fields/choice-field.ts';
import type { Option } from '../fields/choice-field.ts';
import { View } from '../view.ts';
import { type FigureOptions, livePanel } from './panel.ts';

/** A view that is mostly figures, with a few controls of its own. */
export abstract class ChartView extends View {
  static override styles = [
    View.styles,
    css`
      .pair { display: grid; gap: 24px 36px; align-items: start;
        grid-template-columns: repeat(auto-fit, minmax(min(100%, 340px), 1fr)); }
      .stack { display: grid; gap: 20px; grid-template-columns: minmax(0, 1fr); }
      .status { min-height: 26px; }
      .status p { margin: 0; }
      .labelled { display: block; color: var(--ss-muted); font-size: 13px; }
      .labelled b { color: var(--ss-ink); font-weight: 600; }
    `,
  ];

  /** One of the charts of the view's scene. */
  protected panel(panel: Panel, options?: FigureOptions): TemplateResult {
    return livePanel(panel, this.theme, options);
  }

  /** A menu for a key of the view state. */
  protected choice(key: string, label: string, options: readonly Option[]): TemplateResult {
    const change = ({ detail }: CustomEvent): void => this.store.setView({ [key]: detail });
    return html`<ss-choice .label=${label} .options=${options} .value=${live(chosen(this.store, key, options))}
      @change=${change}></ss-choice>`;
  }

  protected phaseSlider(): TemplateResult | typeof nothing {
    const { phases } = this.report.plan;
    if (phases.length < 2) return nothing;
    const words = describeWorkload(phases[this.phase]);
    const slide = ({ target }: Event): void =>
      this.store.setView({ phase: (target as HTMLInputElement).valueAsNumber });
    return html`<label class="labelled">Phase ${this.phase + 1}: <b>${words}</b>
      <input type="range" max=${phases.length - 1} aria-label="Phase" aria-valuetext=${words}
        .value=${live(String(this.phase))} @input=${slide}></label>`;
  }
}
