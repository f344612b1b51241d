import type { Observable } from 'rxjs';
import type { Connector } from '../net';
import type {
  EndpointOptions,
  RoomServer,
  RoomServerLimits,
  ServeRoomsOptions,
} from '../server/types';
import type { GameEvent } from '../sim';

export interface ColyseusRoomOptions extends Omit<ServeRoomsOptions, keyof EndpointOptions> {
  /** How many may connect is for Colyseus to say. */
  limits?: Partial<Omit<RoomServerLimits, 'connections'>>;
  /** What players are told when Colyseus shuts down; 'the server has closed' by default. */
  shutdownReason?: string;
}

/** The streams of `serveRooms`, for the rooms in this process. A room's name is its `roomId`. */
export type ColyseusRooms<State, Event extends GameEvent = GameEvent, Data = unknown> = Omit<
  RoomServer<State, Event, Data>,
  'url' | 'close'
>;

export interface ColyseusConnectOptions {
  /** From `ticket$`: leads back to a room after a reload. If it has lapsed, `join` is called. */
  ticket?: string | null | undefined;
}

/** One player's way to one room. */
export interface ColyseusConnector extends Connector {
  /** Colyseus's secret for coming back, as each connection opens. Only the newest works. */
  readonly ticket$: Observable<string>;
}
