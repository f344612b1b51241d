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
  type MessageOf,
  Messages,
  optional,
  orNull,
  readForeign,
  tupleOf,
} from './messages';
