// What the overlay's views are made of: elements and canvases, colours, and previews of values.

export { COLOURS, STAGE_COLOURS, STAGES, swatch } from './colours';
export { button, createElement, keyedRows, REFRESH_MS, repaint, section, setText } from './dom';
export { clip, preview } from './preview';
