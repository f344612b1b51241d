export { Quota } from './address-quota';
export { Addresses, type ForwardedFor } from './addresses';
export { type Client, openEndpoint } from './endpoint';
export {
  type ConnectionRequest,
  ENDPOINT_OPTIONS,
  type EndpointLimits,
  type EndpointOptions,
  readServerLimits,
  USUAL_ENDPOINT_LIMITS,
} from './endpoint-config';
