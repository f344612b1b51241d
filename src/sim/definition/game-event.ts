/**
 * An event that the rules emit, as plain data. `type` and `key` together identify the event, so no
 * other event may share them. They must stay the same when a correction moves the event by a tick
 * or two.
 */
export interface GameEvent {
  readonly type: string;
  readonly key: string | number;
  /**
   * The seat that caused the event. Clients in other seats do not predict the event, but wait for
   * the server.
   */
  readonly owner?: number | undefined;
  /** The seats whose players receive the event online; all seats by default. */
  readonly audience?: readonly number[] | undefined;
}
