import type { CommandReceiver } from '../commands';
import { NetError } from '../transport';
import { Departures, type FinalSeat } from './departures';
import type { Greeting } from './greeting';
import { hostMessages } from './handshake';
import type { Member } from './roster';
import type { SavedSessions } from './saved-sessions';

/** How many kicks, and how many command channels of lost seats, a match remembers. */
const MAX_KICKS = 1024;
const MAX_CHANNELS = 256;

/**
 * What a host owes to guests whose sessions have ended, should they say hello again. The kicks and
 * the command channels belong to one match. The departures may be shared by a server's rooms.
 */
export class FormerGuests {
  readonly #departures: Departures;
  /** The reasons for kicks, and the command channels of lost seats, by their token's hash. */
  readonly #kicks = new Map<string | undefined, string>();
  readonly #channels = new Map<string | undefined, CommandReceiver>();

  constructor(departures = new Departures()) {
    this.#departures = departures;
  }

  get kicks(): SavedSessions['kicked'] {
    return Array.from(this.#kicks, ([hash, reason]) => ({ tokenHash: hash!, reason }));
  }

  addKick(tokenHash: string, reason: string): void {
    remember(this.#kicks, tokenHash, reason, MAX_KICKS);
  }

  /** Has a member's present page refused with that error from now on. */
  banPage({ client }: Member<unknown>, error: NetError): void {
    if (client !== undefined) this.#departures.add(client, { error });
  }

  addLostSeat({ tokenHash, commands }: Member<unknown>): void {
    remember(this.#channels, tokenHash, commands, MAX_CHANNELS);
  }

  addFinalSeat({ tokenHash }: Member<unknown>, error: NetError, seat: FinalSeat): void {
    this.#departures.add(tokenHash, { error, seat });
  }

  /** Returns the last report of the command channel that a guest had in a seat that it has lost. */
  reportFor({ tokenHash, channel }: Greeting): Uint8Array[] {
    const commands = this.#channels.get(tokenHash);
    return commands && commands.id === channel ? lastReportOf(commands) : [];
  }

  /** Throws for a page that has been sent away, and for a token that has been kicked. */
  requireWelcome({ client, tokenHash }: Greeting): void {
    const ban = this.#departures.get(client);
    if (ban && !ban.seat) throw ban.error;
    const kick = this.#kicks.get(tokenHash);
    if (kick !== undefined) throw new NetError('kicked', kick);
  }

  /**
   * Returns the end of the match that a guest's token belongs to, if the guest may have missed it.
   * A new page that has missed nothing has come for the next match.
   */
  claimEnding(
    { tokenHash, client, cursor, claim, spectate = false }: Greeting,
    user: string | undefined,
  ): { error: NetError; seat: FinalSeat } | undefined {
    const { error, seat } = this.#departures.get(tokenHash) ?? {};
    if (!error || !seat || seat.user !== user) return undefined;
    if ((seat.welcome.seat === null) !== spectate) return undefined;
    if (client !== seat.client) {
      // A page that gets the goodbye removes its token from storage.
      const lacksResult = seat.result !== undefined && (!seat.wasTold || claim === 'stored');
      const lacksEvents = cursor < (seat.finalEvents?.cursor ?? 0);
      // A restored host does not know the page of a player who has yet to come back.
      const isAwaited = seat.client === undefined && !seat.wasTold;
      if (seat.isInherited || !(lacksResult || lacksEvents || isAwaited)) return undefined;
      [seat.client, seat.isInherited] = [client, true];
    }
    seat.wasTold = true;
    return { error, seat };
  }
}

export function lastReportOf(commands: CommandReceiver): Uint8Array[] {
  return commands.lastReport().map((message) => hostMessages.write(message));
}

/** Adds an entry, and forgets the oldest if there are too many. */
function remember<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, max: number): void {
  if (map.set(key, value).size > max) map.delete(map.keys().next().value!);
}
