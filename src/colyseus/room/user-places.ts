import type { ColyseusRoomLike } from '../sdk';

/** A place that is held for a user who is away. */
export interface HeldPlace {
  /** Identifies the matchmaking request that led to the place. */
  readonly search: string;
  readonly ticket: string;
}

/**
 * Lists the held places by user, for all processes. The matchmaker knows nothing of users, so it
 * sends one who comes without a ticket to any room. That room then sends the user on:
 *
 *     player                          any room
 *       ── its search ─────────────────▶   the user's held place was found by the same search
 *       ◀───────── that place's ticket ──
 *
 * If the store is out of reach, the user is taken for a newcomer.
 */
export class UserPlaces {
  constructor(
    private readonly colyseus: ColyseusRoomLike,
    private readonly reconnectWindowMs: number,
  ) {}

  add(user: string, place: HeldPlace): void {
    const seconds = Math.max(Math.ceil(this.reconnectWindowMs / 1000), 1);
    const text = JSON.stringify(place);
    void attempt(() => this.colyseus.presence.setex(this.#keyOf(user), text, seconds));
  }

  remove(user: string): void {
    void attempt(() => this.colyseus.presence.del(this.#keyOf(user)));
  }

  async find(user: string): Promise<HeldPlace | undefined> {
    const text = await attempt(() => this.colyseus.presence.get(this.#keyOf(user)));
    return typeof text === 'string' ? (JSON.parse(text) as HeldPlace) : undefined;
  }

  #keyOf(user: string): string {
    return `tickstream:place:${JSON.stringify([this.colyseus.roomName, user])}`;
  }
}

async function attempt(action: () => unknown): Promise<unknown> {
  try {
    return await action();
  } catch {
    return undefined;
  }
}
