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
} from './bindings';
export type { ControlEvent } from './control-event';
export { type Actions, type ActionsOptions, createActions } from './create-actions';
export { type GamepadOptions, gamepads } from './gamepads';
export { keyboard, type KeyboardOptions } from './keyboard';
export type { PageElement } from './page';
export { pauseOnBlur, type PauseOnBlurOptions } from './pause-on-blur';
export { pointer, type PointerControlEvent, type PointerOptions } from './pointer';
export { type PointerLock, pointerLock } from './pointer-lock';
export { withActions } from './with-actions';
