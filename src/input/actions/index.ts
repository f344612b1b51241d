// Named actions, such as "jump", with one state for each tick. Start at create-actions.ts. An event
// waits in the `ControlQueue` for its tick, and then changes the `ActionTracker`. The tick takes
// its `TickActions` from the tracker, and `withActions` gives them to the game. The tracker's
// `ControlRouter` works out chords, and a `ControlChoice` takes the press with which a player rebinds.

export type { Actions, NextControlOptions } from './actions';
export { type Aim, type AimAngles, type AimOptions, createAim } from './aim';
export {
  type ActionState,
  axis,
  type AxisBinding,
  type AxisSource,
  type Binding,
  type Bindings,
  button,
  type ButtonBinding,
  type ButtonSource,
  type ButtonState,
  look,
  type LookBinding,
  namesOf,
  stick,
  type StickBinding,
  type StickSource,
  type StickState,
} from './bindings';
export type { BoundControl, ControlPlace } from './bound-controls';
export { type ActionsOptions, createActions } from './create-actions';
export { dispatchAsCurrent, type EventMark, markCurrentEvent } from './current-event';
export { RestartWatch } from './restart-watch';
export type { SavedBinding } from './saved-bindings';
export { withActions } from './with-actions';
