import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { stageText } from '../../engine/engine.ts';
import { define } from '../define.ts';
import type { Latest } from '../state/latest.ts';
import { baseStyles } from '../style/styles.ts';

type SlowWork = Pick<
  Latest<unknown>,
  'slow' | 'cancelled' | 'progress' | 'watcher' | 'cancel' | 'askAgain'
>;

/** How far slow work has come, with its Cancel; and once it is cancelled, the way to go on. */
class ProgressLine extends LitElement {
  static override properties = {
    // Its state changes while it stays the same object.
    work: { attribute: false, hasChanged: () => true },
    loss: {},
  };
  static override styles = [
    baseStyles,
    css`
      .row { gap: 2px 12px; color: var(--ss-muted); font-size: 13px; font-variant-numeric: tabular-nums; }
      progress { width: 120px; accent-color: var(--ss-accent); }
    `,
  ];
  declare work: SlowWork;
  declare loss: string;

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('work')) this.work.watcher = () => this.requestUpdate();
  }

  protected override render(): TemplateResult {
    const { work } = this;
    const { cancelled, progress } = work;
    // One button serves both states, so that it keeps the focus. The count changes too often to
    // be spoken, and comes last so that it moves nothing.
    return html`<div class="row">
      <span role="status" class=${cancelled ? '' : 'spoken'}>${cancelled ? `Cancelled${this.loss}.` : 'Still working.'}</span>
      <progress ?hidden=${cancelled} aria-label="Progress" value=${progress?.fraction || nothing}></progress>
      <button class="link" @click=${() => (cancelled ? work.askAgain() : work.cancel())}>${cancelled ? 'Run again' : 'Cancel'}</button>
      ${cancelled ? nothing : html`<span>${stageText(progress?.stage)}</span>`}
    </div>`;
  }
}

define('ss-progress', ProgressLine);

/** Nothing until the work is slow. `loss` ends the sentence that starts "Cancelled". */
export function progressLine(work: SlowWork, loss = ''): TemplateResult | typeof nothing {
  if (!work.slow && !work.cancelled) return nothing;
  return html`<ss-progress .work=${work} .loss=${loss}></ss-progress>`;
}
