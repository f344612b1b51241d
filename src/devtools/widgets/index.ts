// What the overlay's views are made of: elements and canvases, keys, colours, and previews of values.

export { COLOURS, STAGE_COLOURS, STAGES, swatch } from './colours';
export { button, createElement, keyedRows, REFRESH_MS, repaint, section, setText } from './dom';
export { keyHandlerOf, onKeys } from './own-keys';
export { clip, preview, sketch } from './preview';
