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
  stick,
  type StickBinding,
  type StickSource,
  type StickState,
} from './actions/bindings';
export type { ControlEvent } from './controls/control-event';
export { type Actions, type ActionsOptions, createActions } from './actions/create-actions';
export { type GamepadOptions, gamepads } from './devices/gamepads';
export { keyboard, type KeyboardOptions } from './devices/keyboard';
export type { PageElement } from './devices/page';
export { pauseOnBlur, type PauseOnBlurOptions } from './devices/pause-on-blur';
export { pointer, type PointerControlEvent, type PointerOptions } from './devices/pointer';
export { type PointerLock, pointerLock } from './devices/pointer-lock';
export { withActions } from './actions/with-actions';
