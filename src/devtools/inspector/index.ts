// The overlay's view of a match's state. Start at state-view.ts. parts.ts takes a state apart and
// compares it, outline.ts lists the rows that are on show, and tree.ts draws them.

export { stateView } from './state-view';
