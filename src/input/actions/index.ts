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
export { type Actions, type ActionsOptions, createActions } from './create-actions';
export { dispatchAsCurrent } from './current-event';
export { withActions } from './with-actions';
