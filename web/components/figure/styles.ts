import { css } from 'lit';

export const figureStyles = css`
  figure { margin: 0; }
  .stage { position: relative; border-radius: 2px; touch-action: pan-y pinch-zoom;
    -webkit-tap-highlight-color: transparent; user-select: none; }
  .stage.choosable { cursor: pointer; }
  .stage svg { display: block; max-width: 100%; height: auto; }
  .ring, .tip { position: absolute; top: 0; left: 0; pointer-events: none; }
  .ring { border: 1px solid var(--ss-faint); border-radius: 2px; }
  .ring.keyed { border-color: var(--ss-paper); outline: 3px solid var(--ss-accent);
    box-shadow: 0 0 0 5px var(--ss-paper); }
  .tip { z-index: 2; width: max-content; max-width: min(100%, 300px); padding: 6px 9px;
    border: 1px solid var(--ss-rule); border-radius: 4px; background: var(--ss-paper);
    box-shadow: 0 2px 10px rgb(0 0 0 / 0.12); font-size: 12.5px; line-height: 1.45;
    overflow-wrap: anywhere; }
  .readout { min-height: 92px; }
  .readout .tip { position: static; width: auto; max-width: none; padding: 0; border: 0;
    background: none; box-shadow: none; }
  .tip :first-child { font-weight: 600; }
  figcaption { max-width: 680px; margin-top: 6px; color: var(--ss-muted); font-size: 13px;
    overflow-wrap: anywhere; }
  .heading { display: flex; gap: 12px; align-items: baseline; justify-content: space-between; }
  .title { margin: 0 0 4px; font-size: 14px; font-weight: 600; }
  .tools { display: flex; flex: none; gap: 10px; font-size: 12px; }
  .tools button.link { min-width: 24px; color: var(--ss-muted); }
  .tools button[aria-expanded='true'] { color: var(--ss-ink); text-decoration: underline; }
  .data { margin-top: 10px; }
`;
