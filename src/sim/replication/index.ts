// Carries out a game's `replicate`: which items of each collection a viewer sees, and with which
// values. Nothing here knows of bytes or links. Start at replicator.ts.
//
//     a list or a table ─ source ─ collection ─ interest ─ items ┄ net ┄ items ─ partial-state
//                         reads    shares the   chooses                         a client's state
//                                  reading

export { type ItemVersion, markItems } from './collection';
export { type Item, ItemShape, MAX_OUTLINE_DEPTH, type Outline, type Point } from './item';
export { isSameValue } from './same-value';
export { loadPartialState, partialState } from './partial-state';
export { type Interest, Replicator, type Selection } from './replicator';
export { type CheckedRules, rulesOf } from './rules';
