import {
  checkCommand,
  type CommandOutcome,
  findPackedFault,
  isRefusal,
  MAX_SETTINGS_BYTES,
  refusalOfSpectator,
  type Sender,
} from '../../sim/commands';
import type { GameEvent, ValidatedSimulation } from '../../sim/definition';
import type { PackedCommand, PackedData, SeatInput } from '../../sim/input';
import { type Bookmark, type EventRecord, readBookmark } from '../events';
import {
  ClientConnection,
  isStarted,
  MAX_CHUNKS_PER_SECOND,
  type SeatStart,
  type WelcomeMessage,
} from '../session';
import { type Connector, NetError, type NetFault } from '../transport';
import { malformed } from '../wire';
import { GuestCommands } from './guest-commands';
import { GuestSession } from './guest-session';
import type { InputQueue } from './input-queue';
import { type FromHost, MAX_PEERS, NO_SEAT, toGuest, toHost, type Update } from './peer-protocol';
import type { DriverCallbacks, PeerRole, PeerStatus } from './peer-role';
import type { RollbackSettings } from './rollback-settings';
import { TickCounter } from './speed-check';

/** The faults that mean that the host has gone, if the guest was in a match. */
const HOST_LOST_FAULTS: readonly NetFault[] = ['timeout', 'closed'];

/** How often the first report is repeated over an unreliable transport. */
const FIRST_REPORT_INTERVAL_MS = 33;

/** A spectator that is further behind the host's updates than this catches up. */
const SPECTATOR_BUFFER_MS = 250;
/** A spectator that is further behind than this is 'joining'. */
const SPECTATOR_JOINING_MS = 1000;

const FIRST_REPORT = {
  type: 'report',
  tick: 0,
  lead: 0,
  ping: 0,
  speed: { ticks: 0, time: 0 },
  room: 0,
  ready: false,
  from: null,
  inputs: { first: 1, bytes: /* @__PURE__ */ new Uint8Array() },
  need: null,
} as const;

/**
 * A guest's way into the match.
 *
 *     unseated ─ a welcome ─ welcomed ─ the first update ─ seated
 *                               └─── a welcome to another seat ──┘
 *
 * The game starts at the update: until the host has heard from a guest, a break may cost it the
 * seat.
 */
type GuestState =
  | { readonly kind: 'unseated' }
  | {
      readonly kind: 'welcomed';
      readonly seat: number;
      readonly seed: number;
      readonly gameSettings: PackedData | undefined;
      /**
       * How far an earlier page or seat has reported the events. `reported` is the same, decoded.
       */
      readonly bookmark: Bookmark;
      readonly reported: EventRecord<GameEvent>;
      firstReportAt: number;
    }
  | { readonly kind: 'seated'; readonly session: GuestSession };

/**
 * A guest's role. A guest takes every seat's final inputs from the host, including its own. A
 * spectator is a guest without a seat, which guesses no input.
 */
export class RollbackGuest implements PeerRole {
  roundTrip = 0;
  readonly #connection: ClientConnection<FromHost>;
  readonly #counter: TickCounter;
  readonly #commands = new GuestCommands();
  /** Why the connection ended, while a spectator plays the ticks that it still has. */
  #ending: { readonly error: unknown; readonly deadline: number } | undefined;
  #state: GuestState = { kind: 'unseated' };
  /** When the game last had a tick. */
  #tickedAt = -Infinity;
  #serial = 0;
  #now = 0;

  constructor(
    host: Connector,
    private readonly game: ValidatedSimulation,
    private readonly settings: RollbackSettings,
    private readonly driver: DriverCallbacks,
  ) {
    const { messageBytes, messageRate, sendBuffer } = settings.limits;
    this.#counter = new TickCounter(settings);
    this.#connection = new ClientConnection<FromHost>({
      ...settings,
      connector: host,
      profile: settings.sentProfile,
      timeout: settings.connectionTimeout,
      // A host that has been away for so long has gone, and its match with it.
      rejoinTimeMs: 0,
      // The host passes on the inputs of every seat, and sends the chunks that the guest requests.
      limits: {
        messageBytes: MAX_PEERS * messageBytes,
        messageRate: MAX_PEERS * messageRate + MAX_CHUNKS_PER_SECOND,
        sendBuffer,
      },
      probe: driver.probe,
      isStarted: () => isStarted(settings.loop),
      cursor: () => this.#bookmark.cursor,
      unverified: () => this.#bookmark.unverified,
      // The player gets the token before the first report, which makes the host keep the seat for
      // it.
      onClaim: (claim) => driver.claim(claim),
      read: (bytes) => toGuest.read(bytes),
      onWelcome: (welcome, start) => this.#onWelcome(welcome, start),
      onSpectate: (welcome, start) => this.#onWelcome(welcome, start),
      onMessage: (message) => {
        if (this.#session) this.#session.receive(message, this.#now);
        else if (message.type === 'update') this.#startSession(message);
      },
    });
    this.#connection.clock.roundTrip$.subscribe((time) => (this.roundTrip = time));
  }

  get status(): PeerStatus {
    if (this.#ending) return 'playing';
    if (this.#connection.status === 'reconnecting') return 'interrupted';
    if (!this.#session) return 'connecting';
    if (!this.#session.update.started) return 'waiting';
    if (!this.settings.spectate) return this.outbox ? 'playing' : 'joining';
    const { update, syncLayer, isFetchingSnapshot } = this.#session;
    const isBehind = (update.tick - syncLayer.tick) * this.settings.step > SPECTATOR_JOINING_MS;
    return isBehind || isFetchingSnapshot ? 'joining' : 'playing';
  }

  get connected(): readonly number[] {
    return this.#connection.transport ? [0] : [];
  }

  get outbox(): InputQueue | undefined {
    return this.#session?.outbox;
  }

  get advantage(): number {
    return this.outbox ? this.#session!.timeSync.advantageTicks : 0;
  }

  get catchUpTick(): number {
    const { tick, from } = this.#session!.update;
    if (this.settings.spectate) return tick - Math.ceil(SPECTATOR_BUFFER_MS / this.settings.step);
    return Math.min(
      tick + Math.floor(this.roundTrip / 2 / this.settings.step),
      (from ?? Infinity) - 1,
    );
  }

  get #session(): GuestSession | undefined {
    return this.#state.kind === 'seated' ? this.#state.session : undefined;
  }

  get #bookmark(): Bookmark {
    const state = this.#state;
    return state.kind === 'welcomed' ? state.bookmark : this.#session!.syncLayer.events.bookmark;
  }

  receive(delta: number): void {
    this.#now += delta;
    this.#counter.startFrame();
    try {
      if (!this.#ending) this.#connection.poll(delta);
    } catch (error) {
      const ticksLeft = this.settings.spectate ? (this.#session?.ticksLeft ?? 0) : 0;
      // The deadline is for a spectator whose game is not running.
      const deadline = ticksLeft
        ? this.#now + ticksLeft * this.settings.step + SPECTATOR_JOINING_MS
        : 0;
      this.#ending = { error, deadline };
    }
    const ending = this.#ending;
    if (ending && (this.#now >= ending.deadline || !this.#session!.ticksLeft))
      this.#end(ending.error);
  }

  prepare(): boolean {
    this.#tickedAt = this.#now;
    this.#counter.count();
    return this.#session?.prepare() ?? false;
  }

  send(): void {
    this.#commands.release(this.#session?.syncLayer.confirmed ?? 0);
    if (this.#ending) return;
    this.#connection.refreshClaim();
    const [{ transport }, state] = [this.#connection, this.#state];
    if (!transport) return;
    if (state.kind === 'seated') {
      state.session.send(transport, {
        now: this.#now,
        ping: this.roundTrip,
        speed: { ticks: this.#counter.ticks, time: Math.round(transport.now()) },
        isRunning: this.#now - this.#tickedAt <= 2 * this.settings.step,
        nextSerial: () => ++this.#serial,
      });
    } else if (state.kind === 'welcomed' && this.#now >= state.firstReportAt) {
      // The host sends updates only once it has had a report.
      state.firstReportAt = transport.reliable ? Infinity : this.#now + FIRST_REPORT_INTERVAL_MS;
      const have = Array.from({ length: this.settings.seats }, () => 0);
      const fields = { serial: ++this.#serial, have, verified: state.reported.after };
      transport.send(toHost.write({ ...FIRST_REPORT, ...fields }));
    }
  }

  submit(sent: PackedCommand, _sender: Sender, settle: (outcome: CommandOutcome) => void): void {
    if (this.settings.spectate) return settle(refusalOfSpectator());
    // The host runs the parser too. This peer needs its result to predict the command.
    const checked = checkCommand(this.game, sent, 'player');
    if (isRefusal(checked)) return settle(checked);
    const tick = this.outbox ? this.outbox.last + 1 : 0;
    this.#commands.add(checked, tick, settle, (onOutcome) =>
      this.#connection.sendCommand({ ...sent, tick }, onOutcome),
    );
  }

  close(): void {
    this.#connection.leave();
    this.#commands.release(Infinity);
  }

  #end(error: unknown): void {
    this.#session?.end();
    this.#commands.release(Infinity);
    const { result } = this.#connection;
    if (result) return this.driver.finish(result.value);
    const isLost =
      this.#session && error instanceof NetError && HOST_LOST_FAULTS.includes(error.fault);
    throw isLost ? new NetError('host-lost', error.message, { cause: error }) : error;
  }

  #onWelcome({ seat, seed, settings }: WelcomeMessage, { isNew, ...bookmark }: SeatStart): void {
    if (!isNew && this.#session) return this.#session.reconnect();
    const isBadSeat = seat !== null && (seat < 1 || seat >= this.settings.seats);
    if (seed === null || isBadSeat) throw malformed('a bad welcome');
    const fault =
      settings !== undefined && findPackedFault('settings', settings, MAX_SETTINGS_BYTES);
    if (fault) throw malformed(`a bad welcome (${fault})`);
    this.#commands.release(Infinity);
    this.#session?.syncLayer.events.end();
    this.#state = {
      kind: 'welcomed',
      seat: seat ?? NO_SEAT,
      seed,
      gameSettings: settings as PackedData | undefined,
      bookmark,
      reported: readBookmark(bookmark),
      firstReportAt: 0,
    };
  }

  #startSession(update: Update): void {
    const state = this.#state;
    if (state.kind !== 'welcomed') return;
    const syncLayer = this.driver.begin(state.seat, state.seed, state.gameSettings);
    syncLayer.events.resume(state.reported);
    const session = new GuestSession(syncLayer, this.driver, this.#commands, update);
    syncLayer.predictLocal = (input, tick) => this.#predict(session, input, tick);
    this.#state = { kind: 'seated', session };
  }

  #predict({ syncLayer, update }: GuestSession, input: SeatInput, tick: number): SeatInput {
    const firstOpenTick = Math.max(
      syncLayer.queues[syncLayer.events.seat]!.last + 1,
      update.from ?? 0,
    );
    const commands = this.#commands.predictedAt(tick, firstOpenTick);
    const profile = tick === update.from ? this.settings.checkedProfile : undefined;
    return commands || profile ? { ...input, profile, commands } : input;
  }
}
