import type { Observable, Subscription } from 'rxjs';
import {
  checkProfile,
  type CommandOutcome,
  isRefusal,
  refusalOfSpectator,
  type Sender,
} from '../../sim/commands';
import type { PackedCommand, PackedData, PackedProfile } from '../../sim/input';
import { EventArchive, type FormerSeat } from '../events';
import { createToken, SessionManager } from '../session';
import { NetError, type Transport } from '../transport';
import { CommandIntake, type WaitingCommand } from './command-intake';
import { HostPlayer } from './host-player';
import type { InputQueue } from './input-queue';
import { CONGESTED_BYTES } from './input-sender';
import { type FromGuest, toHost } from './peer-protocol';
import type { DriverCallbacks, PeerRole, PeerStatus } from './peer-role';
import { type HostContext, RemotePeer } from './remote-peer';
import { RemoteSpectator } from './remote-spectator';
import type { RollbackSettings } from './rollback-settings';
import { SpectatorFeed } from './spectator-feed';
import { TickCounter } from './speed-check';
import type { SyncLayer } from './sync-layer';

/** How many lapsed tokens the host remembers. The oldest are forgotten first. */
const MAX_LAPSED_TOKENS = 1024;

/**
 * The peer whose input queues are the match's record. Only the host decides at which tick a guest
 * joins or leaves, so the match has one history however the links fail.
 */
export class RollbackHost implements PeerRole {
  readonly catchUpTick = 0;
  readonly #syncLayer: SyncLayer;
  readonly #sessions: SessionManager<RemotePeer, FromGuest, RemoteSpectator>;
  readonly #intake: CommandIntake;
  readonly #player: HostPlayer;
  /** Undefined if the match admits no spectators. */
  readonly #feed: SpectatorFeed | undefined;
  readonly #subscription: Subscription;
  readonly #counter: TickCounter;
  /** By lapsed token, the seats that its player has held. Their private events stay that player's. */
  readonly #formerSeats = new Map<string | undefined, readonly FormerSeat[]>();
  #ending: { readonly value: unknown } | undefined;
  #started = false;
  #now = 0;

  constructor(
    guests: Observable<Transport>,
    private readonly settings: RollbackSettings,
    private readonly driver: DriverCallbacks,
  ) {
    const syncLayer = driver.begin(0, settings.seed, settings.gameSettings);
    const { game } = syncLayer.runner;
    driver.claim({ seat: 0, token: createToken(), lapses: 0 });
    this.#syncLayer = syncLayer;
    const counter = (this.#counter = new TickCounter(settings));
    const archive = new EventArchive();
    syncLayer.events.since = 0;
    syncLayer.onEvents = (tick, events) => {
      for (const event of events) archive.add(tick, event);
      // Nothing can prove the host's own events wrong.
      syncLayer.events.verify(tick - 1);
      this.#feed?.advance();
    };
    const intake = (this.#intake = new CommandIntake(game));
    this.#player = new HostPlayer(intake, settings.checkedProfile, game.hz);
    this.outbox.complete = this.#player.complete;
    syncLayer.onOutcomes = (outcomes) => intake.confirm(outcomes);
    const host: HostContext = {
      matchId: createToken(),
      syncLayer,
      archive,
      counter,
      intake,
      now: () => this.#now,
      nextCommand: (guest, tick) => this.#nextCommand(guest, tick),
    };
    const delayTicks = Math.ceil(settings.spectatorDelay / settings.step - 1e-9);
    this.#feed = settings.spectators ? new SpectatorFeed(host, delayTicks) : undefined;
    this.#sessions = new SessionManager<RemotePeer, FromGuest, RemoteSpectator>({
      ...settings,
      seats: syncLayer.queues.map((_, seat) => seat).slice(1),
      timeout: settings.connectionTimeout,
      keepsSeatsUntilNeeded: true,
      isLastChance: true,
      read: (bytes) => toHost.read(bytes),
      settings: settings.gameSettings,
      checkProfile: (sent) => {
        const checked = checkProfile(game, sent as PackedData, 'client');
        if (isRefusal(checked)) throw new TypeError(checked.reason);
        return checked;
      },
      seat: (seat, _user, lapsedToken, profile) => {
        const formerSeats = this.#formerSeats.get(lapsedToken) ?? [];
        return new RemotePeer(host, seat, formerSeats, profile?.data as PackedProfile | undefined);
      },
      spectate: () => new RemoteSpectator(host, this.#feed!),
      unseat: (guest) => this.#unseat(guest),
    });
    // A match that has started goes on if the signalling that brought its guests fails.
    this.#subscription = guests.subscribe({
      next: (transport) => this.#sessions.accept(driver.probe.watch(transport)),
      error: (error: unknown) => this.#started || driver.fail(error),
    });
  }

  get status(): PeerStatus {
    return this.#started ? 'playing' : 'waiting';
  }

  get connected(): readonly number[] {
    const sessions = this.#sessions;
    const seats: number[] = [];
    for (const guest of sessions.sessions) {
      if (sessions.hasAnswered(guest) && sessions.transportOf(guest)) seats.push(guest.seat);
    }
    return seats.length > 1 ? seats.sort((a, b) => a - b) : seats;
  }

  get outbox(): InputQueue {
    return this.#syncLayer.queues[0]!;
  }

  get roundTrip(): number {
    return this.#players().reduce((longest, { roundTrip }) => Math.max(longest, roundTrip), 0);
  }

  get advantage(): number {
    const players = this.#players();
    if (!players.length) return 0;
    return players.reduce(
      (most, { timeSync }) => Math.max(most, timeSync.advantageTicks),
      -Infinity,
    );
  }

  get spectators(): number {
    return this.#feed ? this.#connectedSpectators().length : 0;
  }

  get isLocked(): boolean {
    return this.#sessions.isLocked;
  }

  set isLocked(isLocked: boolean) {
    this.#sessions.isLocked = isLocked;
  }

  receive(delta: number): void {
    this.#now += delta;
    this.#counter.startFrame();
    this.#sessions.update(delta);
    for (const guest of this.#sessions.sessions) {
      while (guest.desyncs.length) this.driver.desync(guest.desyncs.shift()!);
      const isConnected = this.#sessions.transportOf(guest) !== undefined;
      if (!this.#started && !isConnected) guest.deactivate();
      else if (isConnected) guest.activate(this.#started);
    }
    this.#started ||= 1 + this.#players().length >= this.settings.players;
  }

  prepare(): boolean {
    if (!this.#started) return false;
    const { queues, tick, complete } = this.#syncLayer;
    const { timeout, step, inputDelayTicks } = this.settings;
    this.#counter.count();
    for (const guest of this.#sessions.sessions) guest.traceDesync();
    // Guests that are ahead of the slowest are only waiting for it, like the host.
    const awaited = complete < this.outbox.last ? complete : undefined;
    for (const guest of this.#players()) guest.checkOverdue(awaited, timeout / step);
    const players = this.#players();
    for (let seat = 1; seat < queues.length; seat++) {
      if (players.some((guest) => guest.seat === seat)) continue;
      queues[seat]!.fill(tick + 1 + inputDelayTicks, undefined);
    }
    return true;
  }

  send(): void {
    const isCongested =
      !!this.#feed &&
      this.#players().some(
        (guest) => (this.#sessions.transportOf(guest)?.buffered ?? 0) > CONGESTED_BYTES,
      );
    for (const guest of this.#sessions.sessions) {
      if (this.#sessions.transportOf(guest)) guest.send(this.#started);
    }
    this.#sessions.flushCommands();
    if (this.#feed) this.#serveSpectators(this.#feed, isCongested);
  }

  submit(sent: PackedCommand, sender: Sender, settle: (outcome: CommandOutcome) => void): void {
    this.#player.submit(sent, sender, settle);
  }

  /** Puts out the guest in a seat, if there is one. */
  kick(seat: number, reason: string): void {
    const guest = [...this.#sessions.sessions].find((each) => each.seat === seat);
    if (guest) this.#sessions.kick(guest, reason);
  }

  /** Sets the result that `close` gives every guest. */
  setResult(value: unknown): void {
    this.#ending = { value };
  }

  close(hasFailed: boolean): void {
    this.#subscription.unsubscribe();
    const reason = hasFailed ? "the host's game has failed" : 'the host has left';
    this.#intake.close('the match has ended');
    this.#player.close('the match has ended');
    this.#sessions.closeAll(new NetError('host-lost', reason), this.#ending);
  }

  #nextCommand(guest: RemotePeer, tick: number): WaitingCommand | undefined {
    let count = 0;
    const [received] = this.#sessions.takeCommands(
      guest,
      (each) => !count++ && (each.tick ?? 0) <= tick,
    );
    if (!received) return undefined;
    const settle = (outcome: CommandOutcome): void => received.settle(outcome);
    return { type: received.type, data: received.data as PackedData, sender: 'player', settle };
  }

  #serveSpectators(feed: SpectatorFeed, isCongested: boolean): void {
    const sessions = this.#sessions;
    const spectators = this.#connectedSpectators();
    if (!spectators.length) return;
    for (const command of spectators.flatMap((each) => sessions.takeCommands(each))) {
      command.settle(refusalOfSpectator());
    }
    feed.send(spectators, isCongested);
  }

  #connectedSpectators(): RemoteSpectator[] {
    return [...this.#sessions.spectators].filter((each) => this.#sessions.transportOf(each));
  }

  #unseat(guest: RemotePeer): void {
    const [held, byToken] = [guest.vacate(), this.#formerSeats];
    if (held.length) byToken.set(guest.token, held);
    if (byToken.size > MAX_LAPSED_TOKENS) byToken.delete(byToken.keys().next().value);
  }

  #players(): RemotePeer[] {
    const players: RemotePeer[] = [];
    for (const guest of this.#sessions.sessions) if (guest.isPlaying) players.push(guest);
    return players;
  }
}
