// Matches on the simulated network, in which one connection can be listened to or tampered with.
import { map, NEVER, type Observable } from 'rxjs';
import type { Connector, Transport } from 'tickstream/net';
import { copyState, type GameEvent, type Simulation } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { ReconnectingSignalingSocket } from '../../src/net/signaling/reconnecting-socket';
import { LobbyGuest } from '../../src/net/signaling/lobby-guest';
import { LobbyHost } from '../../src/net/signaling/lobby-host';
import { LobbyRegistry } from '../../src/server/signaling/lobby-registry';
import { brawl, idle } from '../net/brawl';
import { duel } from '../net/duel';
import { startPeers } from '../net/peer-rig';
import { right, startRoom } from '../net/room-rig';
import { record } from '../support/loops';
import { tamper, type Tampering } from './forgery';

/** What is done to the messages that one member sends, and to those that it gets. */
export interface Wiretap {
  up?: Tampering;
  down?: Tampering;
}

const LINK = { latency: 10 };
const untouched: Tampering = (bytes) => [bytes];

function tapped(
  network: ReturnType<typeof createNetwork>,
  accept: (far: Transport) => void,
  { up = untouched, down = untouched }: Wiretap,
): Connector {
  const connector = network.route(LINK).to((far) => accept(tamper(far, up)));
  return connector.pipe(map((near) => tamper(near, down)));
}

/** The rules could not go on from the state that they were given. */
export class RulesError extends Error {}

/** The same game, which tells its own failures from the library's. */
export function owningUp<State, Input, Event extends GameEvent>(
  game: Simulation<State, Input, Event>,
): typeof game {
  const step: typeof game.step = (...args) => {
    try {
      const next = copyState(game.step(...args));
      game.entities?.(next);
      return next;
    } catch (cause) {
      throw new RulesError('step failed', { cause });
    }
  };
  return { ...game, step };
}

/** A room with an honest player in seat 0, and a tapped one. Both run and shoot. */
export function playRoom(wiretap: Wiretap, duration: number) {
  const rig = startRoom();
  const honest = rig.join(LINK);
  const server = tapped(rig.network, (far) => rig.room.accept(far), wiretap);
  const other = rig.join({}, { server, game: owningUp(duel), timeout: 300 });
  const drawn = record(other.match.entities$);
  for (let time = 0; time < duration; time += 100) {
    honest.input = other.input = { ...right, fire: true, shove: 1 };
    rig.run(100);
  }
  return { ...rig, honest, other, drawn };
}

/** The brawl, for a guest that goes wrong once, and so needs the host's snapshot. */
function slipping(): typeof brawl {
  let steps = 0;
  const step: typeof brawl.step = (state, ...rest) =>
    brawl.step(++steps > 20 && steps < 50 ? { ...state, mix: 0 } : state, ...rest);
  return owningUp({ ...brawl, step });
}

/** A host, an honest guest, and a tapped one that has a desync to repair at tick 60. */
export function playPeers(wiretap: Wiretap, duration: number, { alone = false } = {}) {
  const rig = startPeers(brawl, { players: 1, timeout: 200 });
  const honest = alone ? undefined : rig.join(LINK);
  const peers = { host: tapped(rig.network, rig.accept, wiretap) };
  const other = rig.join({}, { peers, game: slipping() });
  let ticks = 0;
  for (const peer of [rig.host, honest, other]) {
    if (peer) peer.play = () => ({ ...idle, punch: ++ticks % 20 === 0, step: (ticks >> 4) % 2 });
  }
  rig.run(duration);
  return { ...rig, honest: honest!, other };
}

const MEETING_LIMITS = {
  messageBytes: 2 ** 16,
  messageRate: 1000,
  byteRate: 2 ** 25,
  sendBuffer: 2 ** 20,
  connections: 10,
  meetings: 10,
  spectators: 2,
};

/**
 * A meeting on the relay, whose host echoes what two guests say. Either the host's line to the
 * server is tapped, or the second guest's, who may come as a spectator.
 */
export function playMeeting(wiretap: Wiretap, who: 'host' | 'guest' | 'spectator') {
  const network = createNetwork();
  const meetings = new LobbyRegistry(MEETING_LIMITS);
  const closers = [() => meetings.close('it is over')];
  const errors: unknown[] = [];
  const fail = (error: unknown) => void errors.push(error);

  /** As `meetPeers` does, but with no WebSocket. */
  function meet(tap: Wiretap, spectate: boolean, play: (peers: Partial<MeetingParts>) => void) {
    const server = tapped(network, (far) => meetings.join('table', far), tap);
    const settings = {
      server,
      timeout: 10_000,
      spectate,
      mayRelay: true,
      createConnection: undefined,
    };
    let part: LobbyHost | LobbyGuest | undefined;
    const socket: ReconnectingSignalingSocket = new ReconnectingSignalingSocket(
      server,
      {
        receive(message) {
          if (part instanceof LobbyHost) return part.receive(message);
          if (part) return;
          if (message.type === 'hosting') play((part = new LobbyHost(settings, socket)));
          if (message.type !== 'invited') return;
          socket.close();
          play((part = new LobbyGuest(settings, message.ticket)));
        },
        end: (error) => (part instanceof LobbyHost ? part.onServerLost(error) : fail(error)),
      },
      spectate,
    );
    socket.connect();
    closers.push(() => (socket.close(), part?.close()));
    network.run(100);
  }

  meet(who === 'host' ? wiretap : {}, false, ({ guest$ = NEVER }) =>
    guest$.subscribe({
      next: (far) => far.message$.subscribe({ next: (bytes) => far.send(bytes), error: fail }),
      error: fail,
    }),
  );
  const guests = [{}, who === 'host' ? {} : wiretap].map((tap, index) => {
    const guest = { near: undefined as Transport | undefined, echoes: [] as unknown[] };
    const listen = (near: Transport) => {
      guest.near = near;
      near.message$.subscribe({ next: ([first]) => guest.echoes.push(first), error: fail });
    };
    meet(tap, who === 'spectator' && index === 1, ({ host = NEVER }) =>
      host.subscribe({ next: listen, error: fail }),
    );
    return guest;
  });
  network.run(100);
  for (let count = 0; count < ECHOES; count++) {
    for (const { near } of guests) near?.send(Uint8Array.of(count));
    network.run(50);
  }
  const seen = { honest: guests[0]!.echoes, other: guests[1]!.echoes, errors: [...errors] };
  for (const close of closers) close();
  return seen;
}

export const ECHOES = 30;

interface MeetingParts {
  guest$: Observable<Transport>;
  host: Connector;
}
