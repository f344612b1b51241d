// Holds a running game's state, and saves, loads and hashes it for the runner. Start at
// state-store.ts. One store handles plain data and tables, and the other calls the game's hooks.
// Plain data is stepped in place (working-tree.ts), saved flat (tape.ts), and copied only once it has
// been read (kept-state.ts).

export { copyState, hashState, mapState } from './copy-state';
export { CustomStateStore } from './custom-state-store';
export { partsOfState } from './parts-of-state';
export { PlainStateStore } from './plain-state-store';
export type { StateStore } from './state-store';
