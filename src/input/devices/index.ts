// Turns the browser's events into control events. Start at keyboard.ts, pointer.ts or gamepads.ts.
// takeover.ts tells the keyboard and the pointer to release what is held, as on a loss of focus.
// Most other files deal with a browser's quirks, or with the page's own widgets.

export { asDevice, isDevice } from './device';
export { type GamepadOptions, gamepads, pollGamepads } from './gamepads';
export { keyboard, type KeyboardOptions } from './keyboard';
export {
  isPadAxis,
  isPadControl,
  numberPadControl,
  PAD_CONNECTED,
  parsePadControl,
} from './numbered-pads';
export { updateMotors } from './pad-motors';
export { findWindow, listen, type PageElement, requireElement } from './page';
export { pageDevices } from './page-devices';
export { pauseOnBlur, type PauseOnBlurOptions } from './pause-on-blur';
export { pointer, type PointerControlEvent, type PointerOptions } from './pointer';
export { type PointerLock, pointerLock } from './pointer-lock';
export { rumble, type RumbleOptions, rumblePad } from './rumble';
export { onTakeover } from './takeover';
export { isTyping, SCREEN_CONTROL_ATTRIBUTE, screenControlOf } from './widgets';
