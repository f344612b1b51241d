import { Observable } from 'rxjs';
import { NetError } from '../transport';
import { LobbyGuest } from './lobby-guest';
import { LobbyHost } from './lobby-host';
import { type Meeting, type MeetPeersOptions, readMeetOptions } from './meeting';
import { ReconnectingSignalingSocket } from './reconnecting-socket';
import { MEET } from './signaling-protocol';

/**
 * Joins a meeting on a `servePeers` server, emits the peers for `rollback`, and completes. The
 * first peer to arrive is the host. Each guest connects to the host over a WebRTC data channel, or
 * else through the server. The stream fails with a `NetError` if the server refuses. A server that
 * is full, or cannot be reached, is tried again until `timeout`.
 *
 * A guest has nothing open but its connection. The host keeps a socket until `guest$` is
 * unsubscribed and its transports are closed, or until `close()`. Disposing of the match closes the
 * socket too.
 *
 * @param url - `<path>/<name>` on the server, in any form that `connectWebSocket` takes.
 *
 * @example
 * const peers = await firstValueFrom(meetPeers('/peers/our-table'));
 * const match = rollback(arena, { loop, peers });
 */
export function meetPeers(url: string | URL, options: MeetPeersOptions = {}): Observable<Meeting> {
  const settings = readMeetOptions(url, options);
  const { server, timeout } = settings;

  return new Observable((subscriber) => {
    let host: LobbyHost | undefined;
    const emit = (role: LobbyHost | LobbyGuest): void => {
      const peers = role instanceof LobbyHost ? { guest$: role.guest$ } : { host: role.host };
      subscriber.next({ ...peers, via$: role.via.asObservable(), close: () => role.close() });
      subscriber.complete();
    };
    const socket: ReconnectingSignalingSocket = new ReconnectingSignalingSocket(
      server,
      {
        receive(message) {
          if (host) host.receive(message);
          else if (message.type === 'hosting') emit((host = new LobbyHost(settings, socket)));
          else if (message.type === 'invited') emit(new LobbyGuest(settings, message.ticket));
        },
        end: (error) => (host ? host.onServerLost(error) : subscriber.error(error)),
      },
      settings.spectate,
    );
    const timer = setTimeout(
      () => subscriber.error(timeoutError(socket.lastFailure, timeout)),
      timeout,
    );

    socket.connect();
    return () => {
      clearTimeout(timer);
      if (!host) socket.close();
    };
  });
}

/** The error of a newcomer whose time has run out. The error names the last failure, if any. */
function timeoutError(cause: unknown, timeout: number): NetError {
  if (cause instanceof NetError) return cause;
  if (cause instanceof Error) return new NetError('timeout', cause.message, { cause });
  return new NetError('timeout', `${MEET}: no answer came in ${timeout} ms`);
}
