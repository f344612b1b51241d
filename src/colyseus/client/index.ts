export {
  type ColyseusConnectOptions,
  type ColyseusConnector,
  connectColyseus,
} from './connect-colyseus';
