// The bytes of messages. Start at messages.ts, which turns a protocol's table into a checked codec.
// field-types.ts has the types for such a table, codec.ts encodes plain data as MessagePack, and
// delta.ts finds the difference between two states.
export { decode, encode } from './codec';
export { Encoded } from './codec-list';
export { copyBytes } from './copy-bytes';
export { diff, patch } from './delta';
export {
  boxed,
  type Conversion,
  isAnything,
  isBoolean,
  isBytes,
  isData,
  isNumber,
  isText,
  isTick,
  isWhole,
  listOf,
  MAX_TEXT_LENGTH,
  optional,
  orNull,
  structOf,
} from './field-types';
export { joinBytes } from './join-bytes';
export { malformed, MessageCodec, type MessageOf, readUntrusted } from './messages';
