// Cells, in which a pipeline keeps the state that a match must save. Each stateful subscription and
// each piece, such as a bus or a state machine, asks for a cell. Inside a match's rules it gets one
// from the tree in sim/rules. Anywhere else it gets `PLAIN_CELL`, which keeps nothing. Start at
// cell.ts.

export {
  type Cell,
  type CellHost,
  type CellSetUp,
  CellStream,
  cellStream,
  changeOnce,
  createPiece,
  IMPORT_HINT,
  originOf,
  pieceStream,
  refuseSubject,
  requireCallback,
  requireOwner,
  runAsHost,
  runningHost,
} from './cell';
export {
  refuseExtra,
  refuseResultSelector,
  refuseScheduler,
  refuseThisArgument,
} from './deprecated';
export { OperatorSubscriber } from './operator-subscriber';
export { type Branches, branching, countedKind, linear, noState } from './primitives';
export { defer, switchMap } from './scopes';
