// The WebSocket endpoint under `serveRooms` and `servePeers`: listening, authorization and limits.
// Start at endpoint.ts, which takes a request from its upgrade to a transport.
export { AddressQuota } from './address-quota';
export { Addresses, type ForwardedFor } from './addresses';
export { MAX_TIMER_MS, readHookTimeout } from './authorize';
export { type ClientIdentity, openEndpoint } from './endpoint';
export {
  type Answer,
  type ConnectionRequest,
  DEFAULT_ENDPOINT_LIMITS,
  ENDPOINT_OPTIONS,
  type EndpointLimits,
  type EndpointOptions,
  readServerLimits,
} from './endpoint-config';
export { readEndpointOptions } from './endpoint-settings';
