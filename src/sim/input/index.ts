// A player's input: its fields, how they are packed into bytes, and how a local player's input
// waits for the next tick. Start at `inputLayout` in input-layout.ts.

export type { Field } from './field-codec';
export { InputLatch } from './input-latch';
export {
  type InputLayout,
  inputLayout,
  type InputLayoutOptions,
  type InputOf,
  PackedInputLayout,
} from './input-layout';
export {
  hasCommands,
  hasLag,
  type Lag,
  type PackedCommand,
  type PackedData,
  type PackedProfile,
  sameBytes,
  sameSeatInput,
  sameTickInput,
  type SeatInput,
  type TickInput,
  withServerCommands,
} from './tick-input';
export * as field from './field';
