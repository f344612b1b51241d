// Connections that carry bytes, with their limits and errors. Start at transport.ts, the interface
// that every protocol is written against. web-socket.ts and message-port.ts implement it.
export { BaseTransport } from './base-transport';
export {
  type ConnectionLimits,
  defaultLimits,
  isLimitError,
  isRetryable,
  limitError,
  markRetryable,
  type MatchLimits,
  readLimits,
  retryableLimitError,
} from './limits';
export { fromMessagePort, type MessagePortLike } from './message-port';
export { NET_FAULTS, NetError, type NetFault } from './net-error';
export { type Connector, nowAt, requireTransport, type Transport } from './transport';
export {
  connectWebSocket,
  type CreateError,
  dialWebSocket,
  readAddress,
  sendOverWebSocket,
  type WebSocketLike,
  type WebSocketOptions,
} from './web-socket';
