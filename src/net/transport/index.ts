export { BaseTransport } from './base-transport';
export {
  type ConnectionLimits,
  defaultLimits,
  isPastLimit,
  markPassing,
  type MatchLimits,
  mayPass,
  passingLimit,
  pastLimit,
  readLimits,
} from './limits';
export { fromMessagePort, type MessagePortLike } from './message-port';
export { NET_FAULTS, NetError, type NetFault } from './net-error';
export { type Connector, nowAt, requireTransport, type Transport } from './transport';
export {
  connectWebSocket,
  dialWebSocket,
  readAddress,
  sendOverWebSocket,
  type WebSocketLike,
  type WebSocketOptions,
} from './web-socket';
