import { noop, type Observable, type Subscription, timer } from 'rxjs';
import { Emitter, Lifetime } from '../../internal/emitter';
import { createLoop, type Loop } from '../../loop/core';
import { createRoom, type Room } from '../../net/room';
import { Departures, refuse } from '../../net/session';
import {
  markRetryable,
  NetError,
  retryableLimitError,
  type BaseTransport,
} from '../../net/transport';
import type { GameEvent, GameTypes, Simulation } from '../../sim/definition';
import type { Clock } from '../../time/frames';
import type { SlowRoom } from '../metrics';
import { AddressQuota, type ClientIdentity } from '../ws';
import { OpenRoom } from './open-room';
import type { NamedRoom, RegistrySettings, RoomFailure } from './room-options';
import { RoomSaves } from './room-saves';
import { TickBudget } from './tick-budget';
import { createTurnAway, type TurnAway } from './turn-away';

/** What a room opens with: the game's settings, or a save. */
export type RoomStart = { readonly settings: unknown } | { readonly restore: string };

/** Staggers the rooms' saves: the fractional parts of this number's multiples spread evenly. */
const GOLDEN_RATIO = 1.618_034;

export const DRAINING_REASON = 'the server opens no new room, since it is shutting down';

/** A game's rooms by name, on one loop. The registry accepts transports from any source. */
export class RoomRegistry<State, Event extends GameEvent, Data, Types extends GameTypes> {
  readonly #lifetime = new Lifetime();
  readonly #opened = new Emitter<NamedRoom<State, Event, Data, Types>>(this.#lifetime);
  readonly #failed = new Emitter<RoomFailure>(this.#lifetime);
  readonly opened$: Observable<NamedRoom<State, Event, Data, Types>> = this.#opened.asObservable();
  readonly failed$: Observable<RoomFailure> = this.#failed.asObservable();
  readonly #lockChanged = new Emitter<string>(this.#lifetime);
  /** The name of each room that has just been locked or unlocked. */
  readonly lockChanged$: Observable<string> = this.#lockChanged.asObservable();
  /** The rooms' saves, if there is a store. */
  readonly saves: RoomSaves | undefined;

  readonly #rooms = new Map<string, OpenRoom>();
  readonly #loop: Loop;
  /** The same loop as `#loop`, if the registry made it and so starts and stops it. */
  readonly #ownLoop: Loop | undefined;
  readonly #quota: AddressQuota;
  readonly #budget: TickBudget;
  /**
   * All rooms share the departures, since a player may return to a name that a new room has taken.
   */
  readonly #departures = new Departures();
  /** Plans each tick's budget, while there are rooms. */
  #planning: Subscription | undefined;
  /** Why the server has closed, once it has. */
  #closeReason: string | undefined;
  /** Set once the server drains. `done` resolves when the last room has ended. */
  #draining: { done: Promise<void>; resolve(): void; turnAway: TurnAway } | undefined;

  constructor(
    private readonly game: Simulation<State, unknown, Event, Data, unknown, Types>,
    private readonly settings: RegistrySettings,
    clock: Clock,
  ) {
    this.#loop = settings.loop ?? (this.#ownLoop = createLoop({ clock, hz: game.hz }));
    this.#quota = new AddressQuota(settings.maxRoomsPerAddress);
    this.#budget = new TickBudget(this.#loop.step);
    const { storage } = settings;
    this.saves = storage && new RoomSaves(storage, (name, error) => this.report({ name, error }));
  }

  get size(): number {
    return this.#rooms.size;
  }

  get isDraining(): boolean {
    return this.#draining !== undefined;
  }

  get isClosed(): boolean {
    return this.#closeReason !== undefined;
  }

  has(name: string): boolean {
    return this.#rooms.has(name);
  }

  /** Hands a connection to its room. A room that is not open opens from `start`, if there is one. */
  join(name: string, transport: BaseTransport, client: ClientIdentity, start?: RoomStart): void {
    const open = this.#rooms.get(name);
    if (open) return this.#accept(name, open, transport, client);
    const isRestoring = start && 'restore' in start;
    if (this.#draining && !isRestoring) return this.#draining.turnAway(transport, client.user);
    const opened = start
      ? (this.#makeSpace(client.network) ?? this.#open(name, client.network, start))
      : markRetryable(new NetError('closed', 'the room has closed'));
    if (opened instanceof NetError) refuse(transport, opened);
    else this.#accept(name, opened, transport, client);
  }

  /** Opens a saved room that nobody has asked for yet. Reports a failure, and gives whether it is open. */
  restore(name: string, text: string): boolean {
    if (this.isClosed || this.has(name)) return this.has(name);
    const noSpace = this.#makeSpace(undefined);
    if (noSpace) this.saves?.reportUnrestored(name, noSpace);
    else this.#open(name, undefined, { restore: text });
    return this.has(name);
  }

  /** The rooms that could not keep up since the last call. */
  takeSlowRooms(): SlowRoom[] {
    return this.#budget.report();
  }

  /** Opens no new room from now on, and resolves once the last has ended. */
  drain(): Promise<void> {
    if (this.#draining) return this.#draining.done;
    let resolve!: () => void;
    const done = new Promise<void>((settle) => (resolve = settle));
    const refusal = markRetryable(new NetError('closed', DRAINING_REASON));
    const turnAway = createTurnAway(this.game, this.settings.room, this.#departures, refusal);
    this.#draining = { done, resolve, turnAway };
    for (const open of this.#rooms.values()) open.endWhenVacant(DRAINING_REASON);
    if (!this.size) resolve();
    return done;
  }

  /**
   * Stops a room because the server is stopping. With a store, the room is saved and its clients
   * keep trying to come back. Otherwise the room ends.
   */
  stop(name: string, reason: string): void {
    const open = this.#rooms.get(name);
    if (!open) return;
    this.saves?.suspend(name, open);
    open.room.dispose(reason);
  }

  /** Stops every room, and resolves once the store has their saves or has been given up. */
  async close(reason: string): Promise<void> {
    this.#closeReason = reason;
    for (const name of this.#rooms.keys()) this.stop(name, reason);
    this.#ownLoop?.dispose();
    if (this.saves) await this.saves.close();
    this.#lifetime.end();
  }

  #accept(name: string, open: OpenRoom, transport: BaseTransport, client: ClientIdentity): void {
    try {
      open.accept(transport, client);
    } catch (error) {
      // The profile that the user's hook gave is not small, plain data.
      refuse(transport, new NetError('denied', "the server could not take this user's profile"));
      this.report({ name, error });
    }
  }

  /** Makes space for a new room, or says why there is none. Only an empty room makes way. */
  #makeSpace(network: string | undefined): NetError | undefined {
    const quota = this.#quota;
    const { maxRooms } = this.settings;
    if (quota.isSpent(network)) this.#endOldestEmpty((open) => open.network === network);
    if (quota.isSpent(network)) {
      return retryableLimitError('this address has too many rooms', 'roomsPerAddress', quota.limit);
    }
    if (this.size >= maxRooms) this.#endOldestEmpty(() => true);
    if (this.size >= maxRooms) {
      return retryableLimitError('the server has too many rooms', 'rooms', maxRooms);
    }
    // A subscriber to the room that made way may have closed the server.
    return this.#closeReason === undefined ? undefined : new NetError('closed', this.#closeReason);
  }

  #endOldestEmpty(isCandidate: (open: OpenRoom) => boolean): void {
    [...this.#rooms.values()].find((open) => open.isEmpty && isCandidate(open))?.room.dispose();
  }

  #open(name: string, network: string | undefined, start: RoomStart): OpenRoom | NetError {
    const loop = this.#loop;
    const { seed, storage } = this.settings;
    const hooks = {
      departures: this.#departures,
      runTick: this.#budget.open(name),
      onLockChange: () => this.#lockChanged.emit(name),
    };
    let room: Room<State, Event, Data, Types>;
    let open: OpenRoom;
    try {
      room = createRoom(this.game, { ...this.settings.room, seed, ...start, loop }, hooks);
      open = new OpenRoom(room, timer(this.settings.lingerMs, loop.real.scheduler), network);
    } catch (error) {
      this.#budget.close(name);
      if ('restore' in start) return this.saves!.refuse(name, error);
      this.report({ name, error });
      return new NetError('failed', 'the game has failed on the server');
    }

    this.#rooms.set(name, open);
    this.#quota.take(network);
    this.#planning ??= loop
      .ticks({ name: 'room budget', phase: 'input' })
      .subscribe({ next: () => this.#budget.plan(), error: noop });
    this.#ownLoop?.start();
    if (storage) {
      // Rooms that are restored together would otherwise all be saved in one frame.
      const share = 'restore' in start ? (this.size * GOLDEN_RATIO) % 1 : 1;
      const { saveIntervalMs } = storage;
      const due$ = timer(share * saveIntervalMs, saveIntervalMs, loop.real.scheduler);
      this.saves!.track(name, open, due$, 'restore' in start);
    }
    open.end$.subscribe({
      next: () => this.#forget(name, network),
      error: (error: unknown) => {
        this.#forget(name, network);
        this.report({ name, error });
      },
    });
    this.#opened.emit({ name, room: this.settings.isolate(room) });
    if (this.#draining) open.endWhenVacant(DRAINING_REASON);
    // A subscriber may have ended the room already, or closed the server.
    if (this.#rooms.has(name)) return open;
    return new NetError('closed', this.#closeReason ?? 'the room has closed');
  }

  #forget(name: string, network: string | undefined): void {
    this.#rooms.delete(name);
    this.#quota.release(network);
    this.#budget.close(name);
    if (this.#rooms.size) return;
    this.#planning?.unsubscribe();
    this.#planning = undefined;
    this.#ownLoop?.stop();
    this.#draining?.resolve();
  }

  /** Gives a failure to `failed$`, or else to the log. */
  report(failure: RoomFailure): void {
    if (this.#failed.observed) this.#failed.emit(failure);
    else this.settings.logFailure(failure);
  }
}
