import { noop } from 'rxjs';
import { fromClient } from '../../net/room';
import { type Departures, refuse, SessionManager } from '../../net/session';
import type { MatchLimits, NetError, Transport } from '../../net/transport';
import { MAX_TIMER_MS } from '../ws';

/** Takes a connection for which there is no room. */
export type TurnAway = (transport: Transport, user: string | undefined) => void;

/**
 * Answers connections without opening a room. A player whose match ended while they were cut off
 * gets its last events and its result, and anybody else gets the refusal.
 */
export function createTurnAway(
  { id, version }: { readonly id: string; readonly version: number },
  { timeout, limits }: { readonly timeout: number; readonly limits: MatchLimits },
  departures: Departures,
  refusal: NetError,
): TurnAway {
  const sessions = new SessionManager<never, { readonly type: string }>({
    identity: { id, version, driver: 'predict' },
    seats: [],
    seed: null,
    timeout,
    reconnectWindow: 0,
    limits,
    departures,
    read: (bytes) => fromClient.read(bytes),
    seat() {
      throw refusal;
    },
    unseat: noop,
  });
  sessions.closeAll(refusal);
  return (transport, user) => {
    sessions.accept(transport, user);
    // No loop drives these sessions, so a silent connection needs a timer of its own.
    const timer = setTimeout(() => refuse(transport, refusal), Math.min(timeout, MAX_TIMER_MS));
    transport.message$.subscribe({ error: noop }).add(() => clearTimeout(timer));
  };
}
