export { asDevice, isDevice } from './device';
export { type GamepadOptions, gamepads, pollGamepads } from './gamepads';
export { keyboard, type KeyboardOptions } from './keyboard';
export { findWindow, listen, type PageElement } from './page';
export { pauseOnBlur, type PauseOnBlurOptions } from './pause-on-blur';
export { pointer, type PointerControlEvent, type PointerOptions } from './pointer';
export { type PointerLock, pointerLock } from './pointer-lock';
