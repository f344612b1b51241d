import { COLOURS } from '../widgets';

/** A constructed sheet, which a content security policy allows without 'unsafe-inline'. */
export function styleSheet(viewStyles = ''): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { all: initial !important; display: contents !important; }
    * { box-sizing: border-box; }
    [hidden] { display: none !important; }
    section, .notice, .opener {
      position: fixed; z-index: 2147483647; top: 8px; color: ${COLOURS.text}; color-scheme: dark;
      font: 11px/1.45 ui-monospace, Menlo, Consolas, monospace; pointer-events: auto;
    }
    /* Without a GPU, Chromium cuts a mirrored hole in a WebGL canvas behind a fully opaque panel. */
    section, .notice { border: 1px solid #323a50; border-radius: 10px; background: #0d111cfe; }
    section {
      right: 8px; padding: 0 12px 8px;
      width: min(420px, 100vw - 16px); max-height: calc(100dvh - 16px); overflow: hidden auto;
      overscroll-behavior: contain; scrollbar-width: thin; --header: 40px;
      scroll-padding-top: calc(var(--header) + 100px);
    }
    .notice {
      left: 50%; translate: -50%; width: max-content; max-width: calc(100vw - 16px);
      padding: 6px 6px 6px 12px; border-color: #ffc266;
    }
    /* Games keep scores and menus along the top, and thumbs in the lower half. This lies between. */
    button.opener {
      display: none; top: 25%; right: 0; min-width: 0; width: 28px; height: 68px; border-radius: 8px 0 0 8px;
      writing-mode: vertical-rl; opacity: 0.75;
    }
    header, .scrubber { position: sticky; z-index: 1; background: #0d111cfe; }
    header { top: 0; height: var(--header); }
    .scrubber { top: var(--header); margin-top: 6px; padding: 4px 0; border-top: 1px solid #323a50; }
    .position { flex: 1; font-weight: bold; }
    .ruler, .scroll-bar { touch-action: none; user-select: none; }
    .ruler:focus-visible { outline-width: 1px; }
    .ruler, .lane canvas { cursor: col-resize; }
    .ruler canvas { height: 32px; background: ${COLOURS.well}; }
    .scroll-bar { height: 12px; cursor: grab; }
    .actions { margin: 2px 0 4px; }
    .actions button { flex: 1 1 auto; min-width: 0; padding: 0 2px; }
    .note { min-height: 1.45em; }
    .outcome { color: ${COLOURS.marble}; overflow-wrap: anywhere; }
    textarea { width: 100%; background: ${COLOURS.well}; color: inherit; font: inherit; white-space: pre; }
    progress { width: 80px; accent-color: ${COLOURS.marble}; }
    [role='tree'] { margin: 2px 0; cursor: default; }
    [role='treeitem']:hover, [role='tree']:focus [aria-selected='true'] { background: #1d2438; }
    [role='treeitem']::before { content: ''; flex: none; width: 7px; height: 7px; }
    [aria-expanded]::before { background: ${COLOURS.dim}; clip-path: polygon(15% 0, 100% 50%, 15% 100%); }
    [aria-expanded='true']::before { rotate: 90deg; }
    .key { flex: none; max-width: 55%; color: ${COLOURS.accent}; }
    .text { flex: 1; }
    .changed .text { color: #ffc266; }
    .back { flex: none; width: 24px; color: ${COLOURS.dim}; text-align: center; cursor: pointer; }
    .back:hover { color: ${COLOURS.text}; background: #323a50; }
    header b { color: ${COLOURS.marble}; font-size: 13px; }
    p, dl, dd { margin: 0; }
    dl { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 8px; }
    dd { font-size: 15px; font-weight: bold; }
    dt, th, .dim { color: ${COLOURS.dim}; font-weight: normal; }
    dt, .legend { font-size: 10px; }
    canvas { display: block; width: 100%; height: 29px; }
    .graph canvas { height: 72px; margin: 6px 0 4px; background: ${COLOURS.well}; cursor: pointer; }
    .legend { display: flex; flex: 1; flex-wrap: wrap; gap: 0 10px; }
    i { display: inline-block; width: 7px; height: 7px; margin-right: 4px; border-radius: 2px; }
    details { margin-top: 6px; padding-top: 4px; border-top: 1px solid #323a50; }
    summary { font-weight: bold; cursor: pointer; }
    table { width: 100%; border-spacing: 0; }
    th, td { padding: 0 0 0 8px; text-align: left; vertical-align: top; white-space: nowrap; }
    tr > :first-child { width: 100%; padding: 0; white-space: normal; overflow-wrap: anywhere; }
    tr > :last-child { text-align: right; }
    tr > .system { padding-left: 14px; }
    [aria-current='step'] { background: ${COLOURS.selection}; box-shadow: -3px 0 ${COLOURS.accent}; }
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
      height: 24px; padding: 0 6px; border: 1px solid ${COLOURS.rule}; border-radius: 5px;
      background: #1d2438; color: ${COLOURS.text}; font: inherit;
    }
    button { flex: none; min-width: 58px; cursor: pointer; touch-action: manipulation; }
    header button { padding: 0 4px; }
    button.small { min-width: 28px; height: 20px; }
    button[aria-disabled='true'] { color: ${COLOURS.dim}; background: none; }
    button:hover { background: #323a50; }
    input { width: 48px; background: none; text-align: right; }
    [aria-invalid='true'] { border-color: ${COLOURS.error}; }
    [tabindex='-1']:focus-visible { outline: none; }
    :focus-visible { outline: 2px solid #5fd4ff; outline-offset: 1px; }
    @media (any-pointer: coarse) { button.opener { display: block; } }
    @media (pointer: coarse) {
      section { --header: 52px; }
      button, input { height: 36px; }
      button.small { min-width: 36px; height: 28px; }
      [role='treeitem'] { line-height: 28px; }
      .back { width: 36px; }
      /* Safari on a phone zooms in on a field with smaller text. */
      input { width: 56px; font-size: 16px; }
      summary { padding: 6px 0; }
    }
    /* An upright phone has no room beside the game, so the panel leaves its upper half in view. */
    @media (max-width: 480px) and (orientation: portrait) {
      /* If the page overflows, the window's right and bottom edges are off the screen. */
      section { top: calc(55dvh - 8px); left: 8px; width: calc(100vw - 16px); height: 45dvh; }
    }
    ${viewStyles}
  `);
  return sheet;
}
