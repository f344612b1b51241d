import { Subject, timer } from 'rxjs';
import { describe, requireNonNegative } from '../internal/check';
import { createLoop, type Loop } from '../loop';
import { host, NetError, type RoomSettings, type Transport } from '../net';
import { readRoomSettings } from '../net/host';
import { refuse } from '../net/handshake';
import { pastLimit } from '../net/limits';
import type { GameEvent, Simulation } from '../sim';
import { requireLoop } from '../sim/match-node';
import type { Clock } from '../time';
import { OpenRoom } from './open-room';
import { shieldRoom } from '../net/shield';
import type { NamedRoom, RoomFailure, RoomServerLimits, ServeRoomsOptions } from './types';

/** A game's rooms by name, on one loop. It takes transports, wherever they come from. */
export class Directory<State, Input, Event extends GameEvent, Data> {
  readonly opened = new Subject<NamedRoom<State, Event, Data>>();
  readonly failed = new Subject<RoomFailure>();

  readonly #rooms = new Map<string, OpenRoom<State, Event, Data>>();
  readonly #loop: Loop;
  /** The same loop, if it is ours to start and stop. */
  readonly #ownLoop: Loop | undefined;
  readonly #linger: number;
  readonly #maxRooms: number;
  readonly #settings: RoomSettings;

  constructor(
    private readonly call: string,
    private readonly game: Simulation<State, Input, Event, Data>,
    { loop, linger = 1000, ...options }: ServeRoomsOptions & { limits: RoomServerLimits },
    clock: Clock,
  ) {
    const { connections: _, rooms, ...limits } = options.limits;
    // What is wrong is said now, and not when the first player comes.
    const settings = readRoomSettings(call, game, { ...options, limits });
    requireNonNegative(call, 'linger', linger);
    if (loop !== undefined) this.#loop = requireLoop(call, game, { loop });
    else this.#loop = this.#ownLoop = createLoop({ clock, hz: game.hz });
    this.#linger = linger;
    this.#maxRooms = rooms;
    // Unless a seed was given, each room draws its own.
    this.#settings = { ...settings, seed: options.seed };
  }

  get size(): number {
    return this.#rooms.size;
  }

  join(name: string, transport: Transport, user: string | undefined): void {
    if (!this.#rooms.has(name) && !this.#makeSpace()) {
      return refuse(transport, pastLimit('the server has too many rooms', 'rooms', this.#maxRooms));
    }
    const open = this.#rooms.get(name) ?? this.#open(name);
    if (open) open.accept(transport, user);
    else refuse(transport, new NetError('failed', 'the game has failed on the server'));
  }

  close(reason: string): void {
    for (const { room } of this.#rooms.values()) room.dispose(reason);
    this.#ownLoop?.dispose();
    this.opened.complete();
    this.failed.complete();
  }

  /** Kept seats cost a client nothing, so they must not keep others out. */
  #makeSpace(): boolean {
    if (this.size < this.#maxRooms) return true;
    const oldest = [...this.#rooms.values()].find(({ isDeserted }) => isDeserted);
    oldest?.room.dispose();
    return this.size < this.#maxRooms;
  }

  #open(name: string): OpenRoom<State, Event, Data> | undefined {
    const loop = this.#loop;
    let open: OpenRoom<State, Event, Data>;
    try {
      const room = host(this.game, { ...this.#settings, loop });
      open = new OpenRoom(room, timer(this.#linger, loop.real.scheduler));
    } catch (error) {
      this.#report({ name, error });
      return undefined;
    }

    this.#rooms.set(name, open);
    this.#ownLoop?.start();
    open.end$.subscribe({
      next: () => this.#forget(name),
      error: (error: unknown) => {
        this.#forget(name);
        this.#report({ name, error });
      },
    });
    this.opened.next({ name, room: shieldRoom(this.call, open.room) });
    return open;
  }

  #forget(name: string): void {
    this.#rooms.delete(name);
    if (!this.#rooms.size) this.#ownLoop?.stop();
  }

  #report(failure: RoomFailure): void {
    if (this.failed.observed) this.failed.next(failure);
    else console.error('%s: room %s failed:', this.call, describe(failure.name), failure.error);
  }
}
