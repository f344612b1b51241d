// Named actions, such as "jump", with one state for each tick. Start at create-actions.ts. An event
// waits in the `ControlQueue` for its tick, and then changes the `ActionTracker`. The tick takes
// its `TickActions` from the tracker, and `withActions` gives them to the game.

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
  controlsOf,
  stick,
  type StickBinding,
  type StickSource,
  type StickState,
} from './bindings';
export { type Actions, type ActionsOptions, createActions } from './create-actions';
export { dispatchAsCurrent, type EventMark, markCurrentEvent } from './current-event';
export { withActions } from './with-actions';
