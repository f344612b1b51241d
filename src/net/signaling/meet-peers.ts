import { Observable } from 'rxjs';
import { NetError } from '../transport';
import { MeetingGuest } from './lobby-guest';
import { MeetingHost } from './lobby-host';
import { type Meeting, type MeetPeersOptions, readMeetOptions } from './meeting';
import { HostLine } from './reconnecting-socket';
import { MEET } from './signaling-protocol';

/**
 * Goes to a meeting on a `servePeers` server, emits the peers for `rollback`, and completes. The
 * first there is the host. Each guest connects to it over a WebRTC data channel, or else through
 * the server. It fails with a `NetError` if the server refuses. A server that is full, or cannot be
 * reached, is tried again until `timeout`.
 *
 * A guest has nothing open but its connection. The host keeps a socket until `guest$` has been let
 * go and its transports closed, which disposing of the match does, or else until `close()`.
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
    let host: MeetingHost | undefined;
    const emit = (part: MeetingHost | MeetingGuest): void => {
      const peers = part instanceof MeetingHost ? { guest$: part.guest$ } : { host: part.host };
      subscriber.next({ ...peers, via$: part.via.asObservable(), close: () => part.close() });
      subscriber.complete();
    };
    const line: HostLine = new HostLine(server, {
      hear(message) {
        if (host) host.hear(message);
        else if (message.type === 'hosting') emit((host = new MeetingHost(settings, line)));
        else if (message.type === 'invited') emit(new MeetingGuest(settings, message.ticket));
      },
      end: (error) => (host ? host.loseServer(error) : subscriber.error(error)),
    });
    const timer = setTimeout(() => subscriber.error(givingUp(line.lastFailure, timeout)), timeout);

    line.dial();
    return () => {
      clearTimeout(timer);
      if (!host) line.close();
    };
  });
}

/** The error of a newcomer whose time has run out. It names the last failure, if there was one. */
function givingUp(cause: unknown, timeout: number): NetError {
  if (cause instanceof NetError) return cause;
  if (cause instanceof Error) return new NetError('timeout', cause.message, { cause });
  return new NetError('timeout', `${MEET}: no answer came in ${timeout} ms`);
}
