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

/** The fields of an event whose type was not declared. The compiler cannot learn them from `emit`. */
type AnyPayload = Readonly<Record<string, unknown>>;

/**
 * What a game may emit if it declares no events: any event, with any payload. The first member
 * takes a value whose type is an interface, and the second takes a literal with further fields.
 */
export type UndeclaredEvent = GameEvent | (GameEvent & AnyPayload);

/** An event as drivers report it. Each field of an undeclared payload can be read, as `unknown`. */
export type ReportedEvent<Event extends GameEvent> = Event &
  (GameEvent extends Event ? AnyPayload : unknown);

/** The result of {@link eventTypes}, which carries a type and no data. */
export interface EventTypes<Event extends GameEvent> {
  /** Never set. The compiler infers the game's events from this field. */
  readonly event?: Event;
}

/**
 * Declares a game's events, and leaves its other types inferred. `emit` then takes only those
 * events, and `event$` gives them with their payloads' types.
 *
 * @example
 * defineSimulation({
 *   ...basics,
 *   events: eventTypes<{ type: 'hit'; key: number; damage: number } | { type: 'end'; key: 0 }>(),
 * });
 */
export function eventTypes<Event extends GameEvent>(): EventTypes<Event> {
  return {};
}
