import { COLOURS } from '../widgets';

/** A constructed sheet, which a content security policy allows without 'unsafe-inline'. */
export function styleSheet(): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { all: initial !important; display: contents !important; }
    * { box-sizing: border-box; }
    [hidden] { display: none !important; }
    section, .notice, .opener {
      position: fixed; z-index: 2147483647; top: 8px; color: ${COLOURS.text}; color-scheme: dark;
      font: 11px/1.45 ui-monospace, Menlo, Consolas, monospace; pointer-events: auto;
    }
    section, .notice { border: 1px solid #323a50; border-radius: 10px; background: #0d111c; }
    section {
      right: 8px; padding: 0 12px 8px;
      width: min(420px, 100vw - 16px); max-height: calc(100dvh - 16px); overflow: hidden auto;
      overscroll-behavior: contain; scrollbar-width: thin; scroll-padding-top: 52px;
    }
    .notice {
      left: 50%; translate: -50%; width: max-content; max-width: calc(100vw - 16px);
      padding: 6px 6px 6px 12px; border-color: #ffc266;
    }
    /* Games keep scores and menus along the top, and thumbs in the lower half. This lies between. */
    button.opener {
      display: none; top: 25%; right: 0; width: 28px; height: 68px; border-radius: 8px 0 0 8px;
      writing-mode: vertical-rl; opacity: 0.75;
    }
    header { position: sticky; top: 0; padding: 8px 0; background: #0d111c; }
    header b { color: ${COLOURS.marble}; font-size: 13px; }
    p, dl, dd { margin: 0; }
    dl { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 8px; }
    dd { font-size: 15px; font-weight: bold; }
    dt, th, .dim { color: #9aa5c0; font-weight: normal; }
    dt, .legend { font-size: 10px; }
    canvas { display: block; width: 100%; height: 29px; }
    .graph canvas { height: 72px; margin: 6px 0 4px; background: #151b2b; }
    .legend { display: flex; flex-wrap: wrap; gap: 0 10px; }
    i { display: inline-block; width: 7px; height: 7px; margin-right: 4px; border-radius: 2px; }
    details { margin-top: 6px; padding-top: 4px; border-top: 1px solid #323a50; }
    summary { font-weight: bold; cursor: pointer; }
    table { width: 100%; border-spacing: 0; }
    th, td { padding: 0 0 0 8px; text-align: left; vertical-align: top; white-space: nowrap; }
    tr > :first-child { width: 100%; padding: 0; white-space: normal; overflow-wrap: anywhere; }
    tr > :last-child { text-align: right; }
    tr > .system { padding-left: 14px; }
    .slow { color: #ffc266; font-weight: bold; }
    .error { color: ${COLOURS.error}; font-weight: normal; overflow-wrap: anywhere; }
    .row { display: flex; align-items: center; gap: 0 6px; }
    .name, .time, .value { flex: 1; }
    .row > :is(span, b) { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
    .timeline { flex-wrap: wrap; padding: 1px 0; }
    .timeline label { display: flex; align-items: center; gap: 6px; }
    .timeline .error { width: 100%; }
    .lane { margin-top: 3px; }
    button, input {
      width: 58px; height: 24px; padding: 0 4px; border: 1px solid ${COLOURS.rule}; border-radius: 5px;
      background: #1d2438; color: ${COLOURS.text}; font: inherit;
    }
    button { flex: none; cursor: pointer; touch-action: manipulation; }
    button:hover { background: #323a50; }
    input { width: 48px; background: none; text-align: right; }
    [aria-invalid='true'] { border-color: ${COLOURS.error}; }
    [tabindex='-1']:focus-visible { outline: none; }
    :focus-visible { outline: 2px solid #5fd4ff; outline-offset: 1px; }
    @media (any-pointer: coarse) { button.opener { display: block; } }
    @media (pointer: coarse) {
      button, input { height: 36px; }
      /* Safari on a phone zooms in on a field with smaller text. */
      input { width: 56px; font-size: 16px; }
      summary { padding: 6px 0; }
    }
    /* An upright phone has no room beside the game, so the panel leaves its upper half in view. */
    @media (max-width: 480px) and (orientation: portrait) {
      section { top: auto; bottom: 8px; width: calc(100vw - 16px); height: 45dvh; }
    }
  `);
  return sheet;
}
