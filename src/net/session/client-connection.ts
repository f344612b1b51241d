import { type Observable, Subscription, switchMap, take } from 'rxjs';
import type { CommandOutcome } from '../../sim/commands';
import { SyncedClock } from '../clock-sync';
import { type Command, CommandSender, type SentCommand } from '../commands';
import type { NetworkProbe } from '../probe';
import {
  type ConnectionLimits,
  type Connector,
  isLimitError,
  isRetryable,
  NetError,
  nowAt,
  requireTransport,
  type Transport,
} from '../transport';
import { decode, malformed } from '../wire';
import {
  type Goodbye,
  goodbyeToError,
  guestMessages,
  type HostMessage,
  type Identity,
  type Welcome,
  type WelcomeMessage,
} from './handshake';
import { LimitedTransport } from './limited-transport';
import { requireProfile } from './profile';
import { type SeatClaim, type SeatStart, SeatToken } from './seat-token';

const HELLO_INTERVAL_MS = 200;
const FIRST_RETRY_MS = 100;
const MAX_RETRY_MS = 2000;
/** How often a guest that gets no frames shows the host that it is still there. */
const KEEP_ALIVE_MS = 500;
/** The most messages that wait for a frame. */
const MAX_INBOX_MESSAGES = 1024;

/** The settings and callbacks that a guest gives its connection. Times are milliseconds. */
export interface ConnectionConfig<Message> {
  readonly identity: Identity;
  readonly connector: Connector;
  /** The `token` option. If it is undefined, the token is kept in the page's storage. */
  readonly token: string | null | undefined;
  /** The player's own profile, as plain data. */
  readonly profile?: unknown;
  /** Whether the guest only watches. */
  readonly spectate?: boolean | undefined;
  /** How long the host may be silent. */
  readonly timeout: number;
  /** How long the guest goes on trying for a free seat, once its own seat has lapsed. */
  readonly rejoinTimeMs: number;
  readonly limits: ConnectionLimits;
  readonly probe: NetworkProbe;
  /** Whether the guest's loop is started. A started loop may still get no frames. */
  isStarted(): boolean;
  /**
   * Decodes a message as it arrives, at `now` on the transport's clock. Returns undefined for a
   * message that need not wait for a frame.
   */
  read(bytes: Uint8Array, now: number): HostMessage | Message | undefined;
  /** Called for each connection that gets a seat, before its messages. */
  onWelcome(welcome: Welcome, start: SeatStart): void;
  /** Takes the place of `onWelcome` for a spectator. */
  onSpectate?(welcome: WelcomeMessage, start: SeatStart): void;
  onMessage(message: Message): void;
  /** How far the player has read the seat's events. The token carries the cursor over a reload. */
  cursor(): number;
  /** The rest of a `Bookmark`, for a guest whose events may yet prove wrong. */
  unverified?(): string | undefined;
  /** Called after each welcome, and whenever the cursor has changed a player's token. */
  onClaim(claim: SeatClaim): void;
}

/** One attempt to reach the host, from dialling to the end of its messages. */
interface Attempt {
  readonly subscription: Subscription;
  receivedAt: number;
}

/**
 * The life of a guest's connection.
 *
 *     waiting ─ dial ─ dialling ─ open ─ greeting ─ welcome ─ seated
 *        └──────────────── a break or a passing refusal ────────┘
 */
type ConnectionState =
  | { readonly kind: 'waiting'; readonly retryAt: number }
  | { readonly kind: 'dialling'; readonly attempt: Attempt }
  | {
      readonly kind: 'greeting';
      readonly attempt: Attempt;
      readonly transport: LimitedTransport;
      helloAt: number;
    }
  | {
      readonly kind: 'seated';
      readonly attempt: Attempt;
      readonly transport: LimitedTransport;
      /** False until the command channel is open. A match that has ended opens none. */
      takesCommands: boolean;
    }
  | { readonly kind: 'closed' };

/** An item that waits for the next frame. An error is final, and 'lost' is a broken connection. */
type InboxItem<Message> = HostMessage | Message | NetError | 'lost';

/**
 * A guest's end of a session. It connects, says hello, and reconnects with its token after a break.
 */
export class ClientConnection<Message extends { readonly type: string }> {
  readonly clock = new SyncedClock();
  readonly #config: ConnectionConfig<Message>;
  readonly #token: SeatToken;
  readonly #profile: Uint8Array | undefined;
  readonly #commands = new CommandSender();
  #result: { readonly value: unknown } | undefined;
  #state: ConnectionState = { kind: 'waiting', retryAt: 0 };
  #inbox: InboxItem<Message>[] = [];
  /** Why the latest attempt failed. */
  #cause: unknown;
  /** The end of the match, once the host has announced it. Retries go on for the final events. */
  #endOfMatch: NetError | undefined;

  /** Time as the frames count it, without stalls. */
  #now = 0;
  /** The time of the latest frame or keep-alive, on the transport's clock. */
  #activeAt = 0;
  #retryDelayMs = FIRST_RETRY_MS;
  #giveUpAt: number;
  #reconnectWindow = 0;

  constructor(config: ConnectionConfig<Message>) {
    this.#config = config;
    this.#profile = requireProfile(config.identity.driver, config.profile);
    this.#token = new SeatToken(config.token, config.spectate ? 'spectator' : 'seat');
    this.#giveUpAt = 2 * config.timeout;
  }

  get status(): 'connecting' | 'playing' | 'reconnecting' {
    if (this.#state.kind === 'seated') return 'playing';
    return this.#token.claim ? 'reconnecting' : 'connecting';
  }

  /** The transport, while the guest is seated. Each new connection has another transport. */
  get transport(): LimitedTransport | undefined {
    return this.#state.kind === 'seated' ? this.#state.transport : undefined;
  }

  /** The match's result, if it has ended with one. Read it once `poll` has thrown. */
  get result(): { readonly value: unknown } | undefined {
    return this.#result;
  }

  /**
   * Delivers the inbox and keeps the connection up. Throws once the connection is lost for good.
   */
  poll(delta: number): void {
    try {
      for (const item of this.#inbox.splice(0)) this.#handle(item);
      this.refreshClaim();
      this.#maintain(delta);
      this.#flushCommands();
    } catch (error) {
      // A seat may outlast a timeout or a restart. A kicked player's token keeps a reload out.
      const keepsToken =
        error instanceof NetError &&
        (error.fault === 'timeout' ||
          error.fault === 'kicked' ||
          (error.fault === 'closed' && isRetryable(error)));
      this.#token.release(keepsToken);
      this.#commands.close(error instanceof NetError ? error.message : 'the match has failed');
      throw error;
    }
  }

  /** Brings the token up to date. Call this in each frame in which the cursor has moved. */
  refreshClaim(): void {
    if (
      this.#token.claim &&
      this.#token.moveTo(this.#config.cursor(), this.#config.unverified?.())
    ) {
      this.#announceClaim();
    }
  }

  send(bytes: Uint8Array): void {
    if ('transport' in this.#state) this.#state.transport.send(bytes);
  }

  /**
   * Sends a command, now or once there is a connection. `onOutcome` is called exactly once, which
   * may be before this call returns.
   */
  sendCommand(command: Command, onOutcome: (outcome: CommandOutcome) => void): SentCommand {
    const sent = this.#commands.add(command, onOutcome);
    this.#flushCommands();
    return sent;
  }

  /** Gives up the seat. */
  leave(): void {
    this.send(guestMessages.write({ type: 'leave' }));
    this.#disconnect();
    this.#state = { kind: 'closed' };
    this.#token.release(false);
    this.clock.close();
    this.#commands.close(`${this.#driver}: this player has left the match`);
  }

  get #driver(): string {
    return this.#config.identity.driver;
  }

  #announceClaim(): void {
    if (!this.#config.spectate) this.#config.onClaim(this.#token.claim!);
  }

  #flushCommands(): void {
    const state = this.#state;
    // A seat that is only offered goes with its connection, and would take its commands along.
    if (state.kind !== 'seated' || !state.takesCommands || !this.#token.isPlaying) return;
    const { transport } = state;
    while (this.#commands.isBusy && transport.hasRoom()) {
      const message = this.#commands.nextMessage(this.#now, transport.reliable);
      if (!message) return;
      transport.send(guestMessages.write(message));
    }
  }

  #maintain(delta: number): void {
    const before = this.#state;
    if ('attempt' in before && this.#now - before.attempt.receivedAt > this.#config.timeout) {
      this.#disconnect();
    }
    const now = (this.#now += delta);
    const state = this.#state;
    if (state.kind === 'seated') {
      this.#activeAt = state.transport.now();
      const sent = this.clock.poll();
      if (sent !== undefined) this.send(guestMessages.write({ type: 'ping', sent }));
    } else if (state.kind !== 'closed' && now >= this.#giveUpAt) throw this.#giveUpError();
    else if (state.kind === 'waiting' && now >= state.retryAt) this.#dial();
    else if (state.kind === 'greeting' && now >= state.helloAt) this.#sendHello();
  }

  #giveUpError(): NetError {
    const cause = this.#cause;
    if (this.#endOfMatch) return this.#endOfMatch;
    if (cause instanceof NetError && ['limit', 'full', 'closed'].includes(cause.fault)) {
      return cause;
    }
    const problem = this.status === 'connecting' ? 'cannot be reached' : 'has been lost';
    const detail = cause instanceof Error ? ` (${cause.message})` : '';
    return new NetError('timeout', `${this.#driver}: the host ${problem}${detail}`, { cause });
  }

  #dial(): void {
    const attempt: Attempt = { subscription: new Subscription(), receivedAt: this.#now };
    const onLost = (cause?: unknown): void => {
      this.#cause = cause;
      this.#inbox.push(this.#finalError(cause) ?? 'lost');
    };
    const open = (inner: Transport): Observable<Uint8Array> => {
      requireTransport(this.#driver, inner);
      const { probe, limits } = this.#config;
      // A full send buffer needs no timeout: a host that does not read also stops answering.
      const transport = new LimitedTransport(probe.watch(inner), limits, Infinity);
      this.#state = { kind: 'greeting', attempt, transport, helloAt: 0 };
      attempt.receivedAt = this.#now;
      this.#sendHello();
      return transport.message$;
    };
    this.#state = { kind: 'dialling', attempt };
    attempt.subscription.add(
      this.#config.connector.pipe(take(1), switchMap(open)).subscribe({
        next: (bytes) => this.#onMessage(attempt, bytes),
        error: onLost,
        complete: onLost,
      }),
    );
  }

  /** Returns an error if a retry cannot help: past a limit, or after a connector's own refusal. */
  #finalError(cause: unknown): NetError | undefined {
    const state = this.#state;
    if (!(cause instanceof NetError) || isRetryable(cause)) return undefined;
    if (!('transport' in state)) return this.#endOfMatch ?? cause;
    if (!isLimitError(cause)) return undefined;
    return cause === state.transport.violation ? this.#blameHost(cause) : cause;
  }

  #sendHello(): void {
    const state = this.#state;
    if (state.kind !== 'greeting') return;
    const { transport } = state;
    state.helloAt = transport.reliable ? Infinity : this.#now + HELLO_INTERVAL_MS;
    transport.send(
      guestMessages.write({
        ...this.#token.hello(this.#config.identity, transport.address),
        channel: this.#commands.channelId,
        spectate: this.#config.spectate || undefined,
        profile: this.#profile,
      }),
    );
  }

  #onMessage(attempt: Attempt, bytes: Uint8Array): void {
    attempt.receivedAt = this.#now;
    try {
      const now = 'transport' in this.#state ? this.#state.transport.now() : 0;
      const message = this.#config.read(bytes, now) as HostMessage | undefined;
      // A pong is timed as it arrives. Every other message waits for the frame.
      if (message?.type === 'pong') this.clock.receive(message.sent, message.time);
      else if (message) this.#enqueue(attempt, message);
      this.#keepAlive(now);
    } catch (error) {
      if (!(error instanceof NetError)) throw error;
      this.#inbox.push(this.#blameHost(error));
      attempt.subscription.unsubscribe();
    }
  }

  #enqueue(attempt: Attempt, message: HostMessage): void {
    if (this.#inbox.push(message) <= MAX_INBOX_MESSAGES) return;
    const state = this.#state;
    if (!('transport' in state && state.transport.reliable)) return void this.#inbox.shift();
    // The host resends nothing over a reliable connection, so a dropped message needs a new one.
    this.#inbox.push('lost');
    attempt.subscription.unsubscribe();
  }

  /**
   * Keeps the seat of a page that gets no frames. Messages still reach that page, and it answers.
   */
  #keepAlive(now: number): void {
    if (this.#state.kind !== 'seated' || now - this.#activeAt < KEEP_ALIVE_MS) return;
    this.#activeAt = now;
    if (this.#config.isStarted()) this.send(guestMessages.write({ type: 'ping', sent: now }));
  }

  #blameHost({ fault, message }: NetError): NetError {
    return new NetError(fault, `${this.#driver}: from the host, ${message}`);
  }

  #handle(item: InboxItem<Message>): void {
    if (item instanceof NetError) throw item;
    if (!('attempt' in this.#state)) return;
    const message = item as HostMessage | 'lost';
    if (message === 'lost') this.#disconnect();
    else if (message.type === 'goodbye') this.#onGoodbye(message);
    else if (message.type === 'welcome') this.#onWelcome(message);
    else if (message.type === 'outcomes') {
      // A last report names its channel. Other outcomes mean nothing before the welcome.
      if (this.#state.kind === 'seated' || message.closed !== undefined) {
        this.#commands.receive(message, this.#now);
      }
    } else if (this.#state.kind === 'seated') {
      this.#token.markPlaying();
      // The final events may take any time, as long as they keep coming.
      if (this.#endOfMatch) this.#giveUpAt = this.#now + this.#config.timeout;
      this.#config.onMessage(item as Message);
    }
  }

  #onGoodbye(goodbye: Goodbye): void {
    const error = goodbyeToError(this.#driver, goodbye);
    this.refreshClaim();
    // The fault 'token' means that a connector could not resume. Its next connection starts afresh.
    const isPassing = goodbye.mayPass || error.fault === 'timeout' || error.fault === 'token';
    const { result, cursor = 0, isOver } = goodbye;
    if (result) this.#result = { value: result.length ? decode(result) : undefined };
    const isBehind = this.#token.isBehind(cursor) || (isOver && this.#commands.awaitsOutcome);
    if (isBehind) this.#retryForFinalEvents(error);
    else if (!isPassing) throw this.#endOfMatch ?? error;
    this.#cause = error;
    this.#disconnect();
  }

  /**
   * Retries soon for the final events, however long the break has been: the host has just answered.
   */
  #retryForFinalEvents(endOfMatch: NetError): void {
    if (!this.#endOfMatch) this.#giveUpAt = this.#now + this.#config.timeout;
    this.#endOfMatch = endOfMatch;
    this.#retryDelayMs = FIRST_RETRY_MS;
  }

  #onWelcome(welcome: WelcomeMessage): void {
    const state = this.#state;
    if (state.kind !== 'greeting') return;
    const { attempt, transport } = state;
    // The host has forgotten the match that ended, and offers a seat in another.
    if (this.#endOfMatch && !welcome.isOver) throw this.#endOfMatch;
    const { seat, channel } = welcome;
    if ((seat === null) !== (this.#config.spectate === true)) {
      throw this.#blameHost(
        malformed('a welcome mistakes a player for a spectator, or the reverse'),
      );
    }
    const seated = { kind: 'seated' as const, attempt, transport, takesCommands: false };
    this.#state = seated;
    this.#reconnectWindow = welcome.reconnectWindow;
    this.#retryDelayMs = FIRST_RETRY_MS;
    this.#cause = undefined;
    this.clock.startBurst(() => nowAt(transport));
    const lapses = this.#token.claim?.lapses ?? Infinity;
    const start = this.#token.welcome(welcome);
    // The commands for a lost seat are settled first, so that the driver may send new ones.
    if (channel) this.#commands.connect(channel, this.#token.claim!.lapses > lapses);
    if (this.#state !== seated) return;
    if (seat === null) this.#config.onSpectate?.(welcome, start);
    else this.#config.onWelcome({ ...welcome, seat }, start);
    seated.takesCommands = channel !== undefined;
    this.#announceClaim();
  }

  #disconnect(): void {
    const state = this.#state;
    if (!('attempt' in state)) return;
    this.#state = { kind: 'waiting', retryAt: this.#now + this.#retryDelayMs };
    state.attempt.subscription.unsubscribe();
    if ('transport' in state) state.transport.close();
    this.#inbox = [];
    this.#retryDelayMs = Math.min(2 * this.#retryDelayMs, MAX_RETRY_MS);
    if (state.kind === 'seated' && !this.#endOfMatch) {
      this.#giveUpAt = this.#now + this.#reconnectWindow + this.#config.rejoinTimeMs;
    }
  }
}
