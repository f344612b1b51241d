import type { Observable } from 'rxjs';
import type { Connector } from '../../net/transport';
import type {
  EndpointLimits,
  EndpointOptions,
  RoomServer,
  RoomServerLimits,
  ServeRoomsOptions,
} from '../../server/ws';
import type { GameEvent } from '../../sim/definition';

export interface ColyseusRoomOptions extends Omit<
  ServeRoomsOptions,
  Exclude<keyof EndpointOptions, 'proxies'>
> {
  /** How many may connect is for Colyseus to say. */
  limits?: Partial<Omit<RoomServerLimits, keyof EndpointLimits>>;
  /** What players are told when Colyseus shuts down; 'the server has closed' by default. */
  shutdownReason?: string;
}

/** The streams of `serveRooms`, for the rooms in this process. A room's name is its `roomId`. */
export type ColyseusRooms<State, Event extends GameEvent = GameEvent, Data = unknown> = Omit<
  RoomServer<State, Event, Data>,
  'url' | 'close'
>;

export interface ColyseusConnectOptions {
  /**
   * From `ticket$`: leads back to a room. If it has lapsed, `join` is called. By default a page
   * stores its ticket for a reload. Giving this, even as `null`, turns that off.
   */
  ticket?: string | null | undefined;
}

/** One player's way to one room. */
export interface ColyseusConnector extends Connector {
  /** Colyseus's secret for coming back, as each connection opens. Only the newest works. */
  readonly ticket$: Observable<string>;
}
