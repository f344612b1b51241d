import { type Command, CommandReceiver, type ReceivedCommand } from '../commands';
import {
  isLimitError,
  markRetryable,
  NetError,
  retryableLimitError,
  type Transport,
} from '../transport';
import { malformed, MAX_TEXT_LENGTH } from '../wire';
import type { FinalSeat } from './departures';
import { FormerGuests, lastReportOf } from './former-guests';
import { type Greeting, readGreeting } from './greeting';
import {
  type Farewell,
  type GuestMessage,
  type Hello,
  hostMessages,
  refuse,
  requireIdentity,
  requireResult,
  type WelcomeMessage,
} from './handshake';
import { LimitedTransport } from './limited-transport';
import { admitProfile } from './profile';
import { type Connection, connectionOf, type Member, Roster } from './roster';
import { readSavedSessions, type SavedSessions } from './saved-sessions';
import { createToken } from './secrets';
import type { Session, SessionConfig } from './session-config';
import { hashToken } from './token-hash';

/** A cursor that no guest has reached. */
const UNKNOWN_CURSOR = Number.MAX_SAFE_INTEGER;
/** With 30% of the messages lost, one guest in 15,000 misses all of this many copies. */
const LAST_CHANCE_COPIES = 8;
/** A welcome may be large, so a flood of hellos is not answered one for one. */
const MIN_WELCOME_INTERVAL_MS = 100;

/**
 * The host's end of every session: it accepts connections, gives out seats and keeps them for
 * guests who may come back.
 */
export class SessionManager<
  Guest extends Session<Message>,
  Message extends { readonly type: string },
  Spectator extends Session<Message> = Guest,
> {
  /** Whether new players are refused. Seats can still be taken back, and spectators may enter. */
  isLocked = false;
  readonly #config: SessionConfig<Guest, Message, Spectator>;
  readonly #players = new Roster<Guest | Spectator>();
  readonly #spectators = new Roster<Guest | Spectator>();
  readonly #connections = new Set<Connection<Guest | Spectator>>();
  readonly #former: FormerGuests;
  /** Tells this host from the one whose save it has restored. */
  #instance: string | undefined;
  #closeError: NetError | undefined;
  #nextSerial = 0;
  #now = 0;

  constructor(config: SessionConfig<Guest, Message, Spectator>) {
    this.#config = config;
    this.#former = new FormerGuests(config.departures);
  }

  /** The players. */
  get sessions(): Iterable<Guest> {
    return this.#players.keys() as Iterable<Guest>;
  }

  get spectators(): Iterable<Spectator> {
    return this.#spectators.keys() as Iterable<Spectator>;
  }

  /** Whether no seat is taken. Spectators do not count. */
  get isEmpty(): boolean {
    return !this.#players.size;
  }

  /** Whether a guest has answered its welcome. The game must not see a guest before that. */
  hasAnswered(guest: Guest | Spectator): boolean {
    return this.#memberOf(guest)?.presence.kind !== 'offered';
  }

  transportOf(guest: Guest | Spectator): LimitedTransport | undefined {
    return connectionOf(this.#memberOf(guest))?.transport;
  }

  /** @param profile - The server's profile for a newcomer, which wins over the client's own. */
  accept(inner: Transport, user?: string, profile?: unknown): void {
    const connection: Connection<Guest | Spectator> = {
      transport: new LimitedTransport(inner, this.#config.limits, this.#config.timeout),
      user,
      profile,
      serial: this.#nextSerial++,
      isOpen: true,
      subscription: undefined,
      member: undefined,
      lapsedToken: undefined,
      receivedAt: this.#now,
      welcomedAt: -Infinity,
    };
    this.#connections.add(connection);
    connection.subscription = connection.transport.listen({
      next: (bytes) => this.#onMessage(connection, bytes),
      error: (error: unknown) =>
        isLimitError(error) ? this.#refuse(connection, error) : this.#close(connection),
      complete: () => this.#close(connection),
    });
    if (!connection.isOpen) connection.subscription.unsubscribe();
    this.#limitUnseated();
  }

  /**
   * Closes connections that have been silent for too long, frees the seats that have lapsed, and
   * sends the outcomes of commands.
   */
  update(delta: number): void {
    const { timeout, keepsSeatsUntilNeeded } = this.#config;
    for (const connection of this.#connections) {
      if (this.#now - connection.receivedAt < timeout) continue;
      this.#close(connection, new NetError('timeout', `nothing came for ${timeout} ms`));
    }
    this.#now += delta;
    for (const member of this.#expired(this.#spectators)) this.#remove(member);
    if (!keepsSeatsUntilNeeded) {
      for (const member of this.#expired(this.#players)) this.#remove(member);
    }
    this.flushCommands();
  }

  /** Takes a guest's commands in order, up to the first that is not due. Settle each of them. */
  takeCommands(guest: Guest | Spectator, isDue?: (command: Command) => boolean): ReceivedCommand[] {
    return this.#memberOf(guest)?.commands.take(isDue) ?? [];
  }

  /** Counts the commands of a guest's present page that have an outcome, from the first on. */
  settledCommands(guest: Guest | Spectator): number {
    return this.#memberOf(guest)?.commands.settled ?? 0;
  }

  /** Sends the outcomes that are due. */
  flushCommands(): void {
    for (const { member, transport } of this.#connections) {
      while (member?.commands.isBusy && transport.hasRoom()) {
        const message = member.commands.nextMessage(this.#now, transport.reliable);
        if (!message) break;
        transport.send(hostMessages.write(message));
      }
    }
  }

  /** Ends a guest's session. A connected guest gets the error, and does not come back by itself. */
  expel(guest: Guest | Spectator, error: NetError): void {
    const member = this.#memberOf(guest);
    if (!member) return;
    const connection = connectionOf(member);
    member.commands.refuseQueued(error.message);
    if (connection) {
      this.#former.banPage(member, error);
      for (const bytes of lastReportOf(member.commands)) connection.transport.sendLast(bytes);
      this.#close(connection, error);
    }
    this.#remove(member);
  }

  /** Expels a guest, connected or not. Its token is refused for the rest of the match. */
  kick(guest: Guest | Spectator, reason: string): void {
    const member = this.#memberOf(guest);
    if (!member) return;
    const text = reason.slice(0, MAX_TEXT_LENGTH);
    this.#former.addKick(member.tokenHash, text);
    const error = new NetError('kicked', text);
    this.#former.banPage(member, error);
    this.expel(guest, error);
  }

  /**
   * Ends the match. Every guest gets its final events, the result and the error, including guests
   * that connect later. Only the first call counts.
   */
  closeAll(error: NetError, ending?: { readonly value: unknown }): void {
    if (this.#closeError) return;
    const result = ending && requireResult('end', ending.value);
    this.#closeError = error;
    for (const member of [...this.#players.values(), ...this.#spectators.values()]) {
      const { guest, user, client, commands } = member;
      const connection = connectionOf(member);
      commands.close(error.message);
      const seat: FinalSeat = {
        user,
        finalEvents: guest.finalEvents?.(),
        outcomes: lastReportOf(commands),
        result,
        welcome: this.#welcomeTo(member),
        client,
        isInherited: false,
        wasTold: connection !== undefined,
      };
      this.#former.addFinalSeat(member, error, seat);
      if (connection) this.#sendFinalEvents(connection, error, seat);
    }
    // A guest that has yet to say hello may have a seat, and so final events to come back for.
    this.#dropAll(error, { cursor: UNKNOWN_CURSOR });
  }

  /**
   * Stops the host for a restart. Every guest is told to try again, and keeps its pending commands
   * for the host that restores the save.
   */
  suspend(reason: string): void {
    if (this.#closeError) return;
    this.#closeError = markRetryable(new NetError('closed', reason));
    this.#dropAll(this.#closeError);
  }

  /** Saves the players' sessions. Settle every command that has been taken first. */
  save(): SavedSessions {
    const players = [...this.#players.values()]
      .filter(({ presence }) => presence.kind !== 'offered')
      .map(({ seat, user = null, tokenHash, commands }) => ({
        seat: seat!,
        user,
        tokenHash,
        commands: commands.save(),
      }));
    return { isLocked: this.isLocked, players, kicked: this.#former.kicks };
  }

  /** Seats the players of a save, who are all away. Call it before the first `accept`. */
  restore(saved: unknown): void {
    const config = this.#config;
    const { isLocked, players, kicked } = readSavedSessions(saved, config.seats);
    this.isLocked = isLocked;
    this.#instance = createToken();
    for (const { tokenHash, reason } of kicked) this.#former.addKick(tokenHash, reason);
    for (const { seat, user, tokenHash, commands } of players) {
      const guest = config.seat(seat, user ?? undefined, undefined, undefined);
      this.#players.set(guest, {
        guest,
        seat,
        user: user ?? undefined,
        token: undefined,
        tokenHash,
        client: undefined,
        presence: { kind: 'away', since: this.#now },
        commands: new CommandReceiver(commands, config.limits.messageBytes),
      });
    }
  }

  #memberOf(guest: Guest | Spectator): Member<Guest | Spectator> | undefined {
    return this.#players.get(guest) ?? this.#spectators.get(guest);
  }

  #onMessage(connection: Connection<Guest | Spectator>, bytes: Uint8Array): void {
    if (!connection.isOpen) return;
    try {
      this.#dispatch(connection, this.#config.read(bytes));
      // No message keeps a connection without a seat alive.
      if (connection.member) connection.receivedAt = this.#now;
    } catch (error) {
      this.#refuse(
        connection,
        error instanceof NetError ? error : malformed('a message could not be taken in'),
      );
    }
  }

  #refuse(connection: Connection<Guest | Spectator>, error: NetError): void {
    if (!connection.isOpen) return;
    if (connection.member) this.expel(connection.member.guest, error);
    else this.#close(connection, error);
  }

  /**
   * Closes the oldest unseated connection if there are too many. A real guest says hello at once,
   * so idle connections cannot keep it out.
   */
  #limitUnseated(): void {
    const { unseated } = this.#config.limits;
    const waiting = [...this.#connections].filter(({ member }) => !member);
    if (waiting.length <= unseated) return;
    const limit = retryableLimitError('too many connections have no seat', 'unseated', unseated);
    this.#close(waiting[0]!, limit);
  }

  #dispatch(connection: Connection<Guest | Spectator>, received: GuestMessage | Message): void {
    const { transport, member } = connection;
    const message = received as GuestMessage;
    switch (message.type) {
      case 'hello':
        return this.#onHello(connection, message);
      case 'ping':
        return transport.send(
          hostMessages.write({ type: 'pong', sent: message.sent, time: transport.now() }),
        );
      case 'leave':
        this.#close(connection);
        return member && this.#remove(member);
      default:
        if (!member) return;
        if (member.presence.kind === 'offered') member.presence = { kind: 'connected', connection };
        if (message.type === 'commands') return member.commands.receive(message, this.#now);
        return member.guest.receive(received as Message, transport);
    }
  }

  #onHello(connection: Connection<Guest | Spectator>, hello: Hello): void {
    requireIdentity(this.#config.identity, hello);
    const { transport } = connection;
    if (!connection.member) {
      const greeting = readGreeting(hello);
      for (const bytes of this.#former.reportFor(greeting)) transport.send(bytes);
      this.#former.requireWelcome(greeting);
      const ending = this.#former.claimEnding(greeting, connection.user);
      if (ending) {
        const { error, seat } = ending;
        transport.send(
          hostMessages.write({ ...seat.welcome, token: greeting.token!, isOver: true }),
        );
        return this.#sendFinalEvents(connection, error, seat, greeting.cursor);
      }
      if (this.#closeError) throw this.#closeError;
      connection.member = this.#reclaim(connection, greeting) ?? this.#admit(connection, greeting);
    } else if (this.#now < connection.welcomedAt + MIN_WELCOME_INTERVAL_MS) return;
    connection.welcomedAt = this.#now;
    const { token, commands } = connection.member;
    const welcome = this.#welcomeTo(connection.member);
    transport.send(hostMessages.write({ ...welcome, token: token!, channel: commands.offer }));
  }

  #welcomeTo({ guest, seat }: Member<Guest | Spectator>): Omit<WelcomeMessage, 'token'> {
    const { reconnectWindow, seed, maxDelay, settings } = this.#config;
    return {
      type: 'welcome',
      seat,
      reconnectWindow,
      seed,
      maxDelay,
      instance: this.#instance,
      settings,
      details: this.#config.details?.(guest),
    };
  }

  /** Sends a guest its final events, and then the goodbye, which says how far those events go. */
  #sendFinalEvents(
    connection: Connection<Guest | Spectator>,
    error: NetError,
    { finalEvents, outcomes, result }: FinalSeat,
    cursor?: number,
  ): void {
    const { transport } = connection;
    const reports = Array.from({ length: this.#copiesOver(transport) }, () => outcomes).flat();
    for (const bytes of [...reports, ...(finalEvents?.messages(cursor) ?? [])]) {
      transport.sendLast(bytes);
    }
    this.#close(connection, error, { cursor: finalEvents?.cursor, isOver: true, result });
  }

  /** How many times the messages at a match's end are sent. */
  #copiesOver({ reliable }: LimitedTransport): number {
    return this.#config.isLastChance && !reliable ? LAST_CHANCE_COPIES : 1;
  }

  /** Gives a newcomer a seat, or a place among the spectators. */
  #admit(connection: Connection<Guest | Spectator>, greeting: Greeting): Member<Guest | Spectator> {
    const config = this.#config;
    const { user } = connection;
    // A token that was copied from a page that may still be open is not this player's.
    connection.lapsedToken = greeting.claim === 'if-away' ? undefined : greeting.token;
    if (this.isLocked && !greeting.spectate) throw new NetError('locked', 'the match is locked');
    const profile = admitProfile(connection.profile, greeting.profile, config.checkProfile);
    const seat = greeting.spectate ? this.#findPlace(connection) : this.#findSeat(connection);
    const guest =
      seat === null
        ? config.spectate!(user, profile)
        : config.seat(seat, user, connection.lapsedToken, profile);
    const member: Member<Guest | Spectator> = {
      guest,
      seat,
      user,
      token: guest.token,
      tokenHash: hashToken(guest.token),
      client: greeting.client,
      presence: { kind: 'offered', connection },
      commands: new CommandReceiver(createToken(), config.limits.messageBytes),
    };
    (seat === null ? this.#spectators : this.#players).set(guest, member);
    return member;
  }

  #findSeat(connection: Connection<Guest | Spectator>): number {
    const [{ seats }, players] = [this.#config, this.#players];
    if (players.size === seats.length) this.#makeRoom(players, connection);
    const taken = new Set(Array.from(players.values(), ({ seat }) => seat));
    const seat = seats.find((each) => !taken.has(each));
    if (seat === undefined) throw players.fullError('every seat is taken', 'player');
    return seat;
  }

  /** Throws unless there is room for a spectator. */
  #findPlace(connection: Connection<Guest | Spectator>): null {
    const [{ spectators: max = 0, spectate }, spectators] = [this.#config, this.#spectators];
    if (!max || !spectate) throw new NetError('full', 'this match admits no spectators');
    if (spectators.size >= max) this.#makeRoom(spectators, connection);
    if (spectators.size < max) return null;
    throw spectators.fullError("every spectator's place is taken", 'spectator');
  }

  /** Frees a seat that was only offered to the same player's previous page, or else an expired seat. */
  #makeRoom(roster: Roster<Guest | Spectator>, connection: Connection<Guest | Spectator>): void {
    const staleOffer = roster.findStaleOffer(connection);
    if (staleOffer) return this.#close(staleOffer);
    const [expired] = this.#expired(roster);
    if (expired) this.#remove(expired);
  }

  /** Hands a guest the session that its token names, or else one that its user is away from. */
  #reclaim(
    connection: Connection<Guest | Spectator>,
    { token, tokenHash, client, claim, cursor, channel, spectate }: Greeting,
  ): Member<Guest | Spectator> | undefined {
    const roster = spectate ? this.#spectators : this.#players;
    const member = roster.findReturning(tokenHash, connection.user, claim === 'if-away');
    if (!member) return undefined;
    if (member.user !== connection.user) {
      throw new NetError('denied', "this token is another user's");
    }

    const replaced = new NetError('replaced', 'another connection has taken over this seat');
    const previous = connectionOf(member);
    if (previous) {
      // A hello may arrive late, over a connection that its guest has since given up.
      if (connection.serial < previous.serial) throw replaced;
      previous.member = undefined;
      this.#close(previous, replaced);
    }
    if (member.client !== client) this.#former.banPage(member, replaced);
    const isSamePage =
      channel === member.commands.id || (client !== undefined && client === member.client);
    if (!isSamePage) member.commands = member.commands.handOver(createToken());
    member.commands.connect();

    const hasToken = member.tokenHash === tokenHash;
    member.token ??= hasToken ? token! : member.guest.token;
    member.tokenHash = hashToken(member.token);
    member.client = client;
    const kind = member.presence.kind === 'offered' ? 'offered' : 'connected';
    member.presence = { kind, connection };
    member.guest.reconnect(hasToken, cursor);
    return member;
  }

  #expired(roster: Roster<Guest | Spectator>): Member<Guest | Spectator>[] {
    return roster.awaySince(this.#now - this.#config.reconnectWindow);
  }

  #close(connection: Connection<Guest | Spectator>, error?: NetError, farewell?: Farewell): void {
    if (!connection.isOpen) return;
    connection.isOpen = false;
    this.#connections.delete(connection);
    const { transport, subscription, member } = connection;
    subscription?.unsubscribe();
    if (member?.presence.kind === 'offered') this.#remove(member);
    else if (member) member.presence = { kind: 'away', since: this.#now };
    if (error) refuse(transport, error, farewell, farewell && this.#copiesOver(transport));
    else transport.close();
  }

  #dropAll(error: NetError, farewell?: Farewell): void {
    for (const connection of this.#connections) this.#close(connection, error, farewell);
    this.#players.clear();
    this.#spectators.clear();
  }

  #remove(member: Member<Guest | Spectator>): void {
    const { guest, seat, commands } = member;
    if (!(seat === null ? this.#spectators : this.#players).delete(guest)) return;
    commands.refuseQueued('the seat was lost');
    this.#former.addLostSeat(member);
    if (seat === null) this.#config.unspectate?.(guest as Spectator);
    else this.#config.unseat(guest as Guest);
  }
}
