// The overlay's timeline of the recent past. Start at playhead.ts, which holds the chosen ticks and
// has matches show them. lanes.ts keeps the streams' marbles, also while the overlay is hidden.
// scrubber-view.ts puts together the ruler, the lanes and the recording's buttons.

export { Lanes } from './lanes';
export { Playhead, type TickRange } from './playhead';
export { scrubberView } from './scrubber-view';
