// Gestures: operators that read input over time. Each takes a stream with one value a tick, from
// `withActions` or from a match's `input$`, and selectors that find the buttons in that value. They
// all stand on timed-input.ts, which gives them a timeline's time and a record that a match saves.
export { bufferPress, type BufferPressOptions } from './buffer-press';
export type { ButtonSelector } from './button-selector';
export { combo, type ComboOptions } from './combo';
export { type Gesture, gestures, type GesturesOptions } from './gestures';
export { heldTime } from './held-time';
