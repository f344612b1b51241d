// The debug overlay. Start at overlay.ts, which switches between the panel and the badge. The panel
// is made of four views: graph.ts, timelines.ts, marbles.ts and slots.ts.

export { createOverlay, type Overlay, type OverlayOptions } from './overlay';
