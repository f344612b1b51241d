// The player's half of the Colyseus adapter. Start at connect-colyseus.ts. Browsers load that file
// directly, so nothing that it reaches may import from Node. A "ticket" is a reconnection token.
export {
  type ColyseusConnectOptions,
  type ColyseusConnector,
  connectColyseus,
} from './connect-colyseus';
