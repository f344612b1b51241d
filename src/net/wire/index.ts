// The bytes of messages. Start at messages.ts, which turns a protocol's table into a checked codec.
// codec.ts encodes plain data as MessagePack, and delta.ts finds the difference between two states.
export { decode, encode } from './codec';
export { Encoded } from './codec-list';
export { diff, patch } from './delta';
export {
  isAnything,
  isBoolean,
  isBytes,
  isData,
  isNumber,
  isText,
  isTick,
  isWhole,
  listOf,
  malformed,
  MAX_TEXT_LENGTH,
  MessageCodec,
  type MessageOf,
  optional,
  orNull,
  readUntrusted,
  tupleOf,
} from './messages';
