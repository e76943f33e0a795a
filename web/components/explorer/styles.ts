import { css } from 'lit';

export const explorerStyles = css`
  .article { width: min(100% - 2 * clamp(16px, 4vw, 40px), 1120px); margin: 0 auto;
    padding-bottom: 40px; container-type: inline-size; }
  .opening { display: flex; flex-wrap: wrap; gap: 10px 24px; align-items: center;
    justify-content: space-between; margin-bottom: 16px; }
  .lead { max-width: none; margin: 0; font-size: 17px; line-height: 1.45; text-wrap: pretty; }
  .degrees { max-width: none; margin: 8px 0 0; }
  .second { margin: 20px 0 12px; padding-top: 16px; border-top: 1px solid var(--ss-rule); }
  .second h2, .next h2 { margin: 0; font: 400 22px/1.3 var(--ss-serif); }
  ss-controls-view { margin-top: 18px; }
  .charts { display: grid; gap: 16px 36px; grid-template-columns: repeat(2, minmax(0, 1fr)); }
  .charts:has(> *) { margin-top: 16px; }
  .charts > ss-mount { grid-column: 1 / -1; }
  .charts > div { display: grid; grid-row: span 2; grid-template-rows: subgrid; gap: 6px; min-width: 0; }
  .caption { margin: 0; }
  .caveats { margin-top: 16px; gap: 0 36px; }
  .caveats b { color: var(--ss-ink); font-weight: 600; }

  .next { margin: 28px 0 36px; outline: none !important; }
  .next h2 { margin-bottom: 8px; }
  .next .prose { font-size: 17px; }
  .files { max-width: 760px; }
  .files ss-mount { min-height: 0; }
  .tour { margin: 36px 0 40px; outline: none !important; }

  nav { position: sticky; top: 0; margin-top: 36px; z-index: 3; display: flex; gap: 0 16px;
    align-items: center; padding: 6px 0; border-block: 1px solid var(--ss-rule);
    background: var(--ss-paper); }
  nav .links { display: flex; flex: 1 1 auto; gap: clamp(12px, 3vw, 28px); }
  nav button.link { min-height: 32px; color: var(--ss-muted); white-space: nowrap; }
  nav button.link[aria-current='true'] { color: var(--ss-ink); text-shadow: 0 0 0.6px; }
  nav .tools { display: flex; gap: 8px; }
  ss-question { margin-top: 56px; scroll-margin-top: 16px; }
  ss-question + ss-question { margin-top: 72px; }
  footer { display: flex; flex-wrap: wrap; gap: 8px 24px; align-items: center;
    justify-content: space-between; margin-top: 72px; padding-top: 16px;
    border-top: 1px solid var(--ss-rule); color: var(--ss-muted); font-size: 13px; }

  .status { position: fixed; z-index: 5; bottom: 16px; left: 16px; max-width: min(100vw - 32px, 560px); }
  .status > * { margin: 0; padding: 10px 14px; border: 1px solid var(--ss-rule);
    border-left: 3px solid var(--ss-bad); border-radius: 4px; background: var(--ss-paper);
    box-shadow: 0 4px 18px #0003; }
  .status .told { border-left-color: var(--ss-warn); }
  .status .working { border-left-color: var(--ss-accent); }

  aside { position: fixed; z-index: 4; inset: auto 0 0; height: 56dvh; padding: 0 16px;
    overflow-y: auto; overscroll-behavior: contain; border-top: 1px solid var(--ss-faint);
    background: var(--ss-paper); box-shadow: 0 -6px 24px #0002; scroll-padding-top: 56px; }
  aside .row { position: sticky; top: 0; z-index: 1; justify-content: space-between;
    padding: 14px 0 12px; background: var(--ss-paper); }
  aside .undo { display: flex; gap: 12px; margin-left: auto; font-size: 14px; }
  aside h2 { margin: 0; font: 400 20px/1.3 var(--ss-serif); outline: none !important; }

  @container (width < 640px) {
    nav { gap: 12px; padding: 4px 0; }
    nav .links { gap: 8px; justify-content: space-between; font-size: 13px; }
    nav ss-choice { display: none; }
    .charts { grid-template-columns: minmax(0, 1fr); }
    .opening { margin-bottom: 10px; }
    .scenario { flex: 1 1 100%; min-width: 0; }
    .lead { font-size: 16px; line-height: 1.35; }
  }
  @media (width < 900px) {
    .editing { padding-bottom: 56dvh; }
    .editing .status { top: 8px; bottom: auto; }
  }
  @media (width >= 900px) {
    .editing { padding-right: 380px; }
    aside { inset: 0 0 0 auto; width: 380px; height: auto; padding: 0 22px; border-top: 0;
      border-left: 1px solid var(--ss-rule); box-shadow: none; }
  }
  @media print { nav, aside, .doors, .next { display: none; } }
`;
