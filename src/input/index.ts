// The player's input. Devices emit control events (devices/, controls/), and actions turn those
// events into one state for each tick (actions/).

export {
  type Actions,
  type ActionsOptions,
  type ActionState,
  type Aim,
  type AimAngles,
  type AimOptions,
  axis,
  type AxisBinding,
  type AxisSource,
  type Binding,
  type Bindings,
  type BoundControl,
  button,
  type ButtonBinding,
  type ButtonSource,
  type ButtonState,
  type ControlPlace,
  createActions,
  createAim,
  look,
  type LookBinding,
  type NextControlOptions,
  type SavedBinding,
  stick,
  type StickBinding,
  type StickSource,
  type StickState,
  withActions,
} from './actions';
export { type ControlEvent, controlLabels } from './controls';
export {
  type GamepadOptions,
  gamepads,
  keyboard,
  type KeyboardOptions,
  type PageElement,
  pauseOnBlur,
  type PauseOnBlurOptions,
  pointer,
  type PointerControlEvent,
  type PointerLock,
  pointerLock,
  type PointerOptions,
} from './devices';
export * from './gestures';
export * from './players';
export * from './screen';
