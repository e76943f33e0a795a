import { css } from 'lit';
import { baseStyles } from '../style/styles.ts';
import { tokens } from '../style/tokens.ts';

export const frameStyles = [
  baseStyles,
  tokens,
  css`
    /* A host page can style the element itself, so nothing is inherited from it. */
    .frame { all: initial; display: block; position: relative; box-sizing: border-box;
      direction: ltr; color-scheme: light; color: var(--ss-ink);
      font: 14px/1.5 var(--ss-sans); text-size-adjust: 100%; }
    .frame.dark { color-scheme: dark; }
    .frame.guest { padding: 14px 16px 10px; border-radius: 6px; background: var(--ss-paper); }
    .views { display: flex; flex-wrap: wrap; gap: 20px 36px; }
    .views > * { flex: 1 1 100%; }
    .views > ss-throughput-view, .views > ss-morph-view { flex-basis: 380px; }
    footer { display: flex; flex-wrap: wrap; gap: 2px 20px; align-items: baseline;
      justify-content: space-between; margin-top: 12px; padding-top: 6px;
      border-top: 1px solid var(--ss-rule); color: var(--ss-muted); font-size: 12.5px; }
    footer p { flex-basis: 100%; margin: 0; }
    footer a { margin-left: auto; padding: 3px 0; white-space: nowrap; }
    .notice { margin: 0 auto 12px; padding: 10px 14px; border-left: 3px solid var(--ss-warn);
      background: var(--ss-wash); }
    .notice p { margin: 0; }
    .notice button { margin-top: 8px; }
    /* It comes last, so that it moves no slider from under a hand. */
    .planning { position: sticky; bottom: 8px; z-index: 5; margin-block: 8px 0; border-color: var(--ss-accent); }
    .notice[role='alert'] { border-color: var(--ss-bad); }
    .frame:not(.guest) > .notice { width: min(100% - 32px, 1120px); margin-top: 16px; }
  `,
];
