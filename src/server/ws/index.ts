export { AddressQuota } from './address-quota';
export { Addresses, type ForwardedFor } from './addresses';
export { type ClientIdentity, openEndpoint } from './endpoint';
export {
  type ConnectionRequest,
  ENDPOINT_OPTIONS,
  type EndpointLimits,
  type EndpointOptions,
  readServerLimits,
  DEFAULT_ENDPOINT_LIMITS,
} from './endpoint-config';
