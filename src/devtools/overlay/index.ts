// The debug overlay. Start at overlay.ts, which switches between the panel and the badge. The panel
// is made of views: graph.ts, timelines.ts and slots.ts here, and those of the neighbouring folders.

export { createOverlay, type Overlay, type OverlayOptions } from './overlay';
