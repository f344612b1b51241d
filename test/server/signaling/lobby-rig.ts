import { firstValueFrom, map, NEVER } from 'rxjs';
import {
  type Meeting,
  type MeetPeersOptions,
  meetPeers,
  rollback,
  type RollbackOptions,
} from 'tickstream/net';
import { servePeers, type ServePeersOptions } from 'tickstream/server';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { brawl, idle } from '../../net/brawl';
import { eventually, startRealLoop } from '../../net/real-time';
import { record } from '../../support/loops';

/** A `servePeers` until the test ends: on a free port, unless there is a server. */
export async function serve(options: ServePeersOptions = { port: 0 }) {
  const server = await servePeers(options);
  onTestFinished(() => server.close());
  return { server, url: `${server.url}/table` };
}

/** A peer at a meeting, with every socket that it opens. */
export async function meet(url: string, options: MeetPeersOptions = {}) {
  const sockets: WebSocket[] = [];
  class Watched extends WebSocket {
    constructor(address: string) {
      super(peer.detour ?? address);
      sockets.push(this);
    }
  }
  const peer = {
    sockets,
    /** Where its new sockets go instead. */
    detour: undefined as string | undefined,
    openSockets: () => sockets.filter(({ readyState }) => readyState !== WebSocket.CLOSED).length,
    /** Breaks its socket, with no closing handshake. */
    cut: () => sockets.at(-1)!.terminate(),
  };
  const peers = await firstValueFrom(meetPeers(url, { WebSocket: Watched, ...options }));
  onTestFinished(() => peers.close());
  return Object.assign(peer, {
    peers,
    isHost: 'guest$' in peers,
    vias: record(peers.via$),
    /** For a guest. */
    connect: () => firstValueFrom('host' in peers ? peers.host : NEVER),
  });
}

/** A host that keeps its guests' connections. */
export async function meetAsHost(url: string, options?: MeetPeersOptions) {
  const host = await meet(url, options);
  const guests = record('guest$' in host.peers ? host.peers.guest$ : NEVER);

  /** A new guest, and both ends of its connection. */
  async function admit(options?: MeetPeersOptions) {
    const guest = await meet(url, options);
    const count = guests.values.length;
    const near = await guest.connect();
    await eventually(() => guests.values.length).toBe(count + 1);
    const far = guests.values[count]!;
    const [heard, heardByHost] = [near, far].map(({ message$ }) =>
      record(message$.pipe(map((bytes) => bytes[0]))),
    );
    return Object.assign(guest, { near, far, heard: heard!, heardByHost: heardByHost! });
  }
  return Object.assign(host, { guests, admit });
}

/** Plays the brawl in real time, with inputs that the others cannot guess. */
export function play(
  peers: Meeting,
  players = 2,
  token?: string,
  options: Partial<RollbackOptions> = {},
) {
  const loop = startRealLoop();
  const match = rollback(brawl, { loop, peers, players, token, ...options });
  const input$ = loop.tick$.pipe(map((_, i) => ({ ...idle, punch: i % 5 === 0, step: i % 2 })));
  const confirmed = record(match.confirmed$);
  return {
    match,
    confirmed,
    seats: record(match.seat$),
    states: record(input$.pipe(match.run)),
    tick: () => confirmed.values.at(-1)?.tick ?? 0,
    stateAt: (tick: number) => confirmed.values.find((each) => each.tick === tick)!.state,
  };
}
