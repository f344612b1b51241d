import assert from 'node:assert/strict';
import { map } from 'rxjs';
import type { Random } from 'tickstream/math';
import { NetError } from 'tickstream/net';
import { purposeOf } from '../../src/colyseus/sdk/purpose';
import {
  isEndOfMatch,
  isPlayersHello,
  isRestart,
  welcomeIn,
} from '../../src/colyseus/sdk/room-messages';
import { fromClient, fromServer } from '../../src/net/room/room-protocol';
import { readGreeting } from '../../src/net/session/greeting';
import { startRoom } from '../net/room-rig';
import { forge, pick, type Properties, spoil, tamper } from './forgery';

const CASES = 300;

/** The messages between a room and two clients, a player and a spectator, until `stop` ends it. */
function overhear(stop: 'suspend' | 'dispose') {
  const [up, down]: [Uint8Array[], Uint8Array[]] = [[], []];
  const keepIn = (list: Uint8Array[]) => (bytes: Uint8Array) => (list.push(bytes), [bytes]);
  const { network, room, join, run } = startRoom({ spectators: 1 });
  for (const spectate of [false, true]) {
    const connector = network.route().to((far) => room.accept(tamper(far, keepIn(up))));
    join({}, { spectate, server: connector.pipe(map((near) => tamper(near, keepIn(down)))) });
  }
  run(200);
  room[stop]();
  run(20);
  return { up, down };
}

/** Gives undefined for a message that the match refuses. */
function tryToRead<Message>(read: () => Message): Message | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof NetError) return undefined;
    throw error;
  }
}

/** What the Colyseus adapter reads on its own: the options of a join, and messages as they pass. */
export function colyseus(): Properties {
  const matches = [overhear('suspend'), overhear('dispose')];
  const hellos = matches[0]!.up.filter((bytes) => fromClient.read(bytes).type === 'hello');
  const answers = matches
    .flatMap(({ down }) => down)
    .filter((bytes) => ['welcome', 'goodbye'].includes(fromServer.read(bytes).type));
  const spoilOne = (random: Random, real: Uint8Array[]) => spoil(random, pick(random, real));

  return {
    "a join's purpose": {
      cases: CASES,
      check(random) {
        const real = pick(random, [{ spectate: true }, { returning: true }]);
        const options = forge(random, { ...real, password: 'secret' }, false);
        const purpose = purposeOf(options);
        const stated = Object.entries(Object(options)).find(
          ([name, value]) => name in real && value === true,
        );
        assert.equal(purpose, stated?.[0]);
        return purpose ? 'stated' : 'none';
      },
    },
    // A client who was let in only to watch must have no hello that the room takes for a player's.
    "a player's hello": {
      cases: CASES,
      check(random) {
        const bytes = spoilOne(random, hellos);
        const message = tryToRead(() => fromClient.read(bytes));
        const greeting = message?.type === 'hello' && tryToRead(() => readGreeting(message));
        const isPlayers = isPlayersHello(bytes);
        if (greeting) assert.equal(isPlayers, !greeting.spectate);
        return isPlayers ? 'a player' : 'no player';
      },
    },
    'welcomes and goodbyes': {
      cases: CASES,
      check(random) {
        const bytes = spoilOne(random, answers);
        const message = tryToRead(() => fromServer.read(bytes));
        assert.deepEqual(welcomeIn(bytes), message?.type === 'welcome' ? message : undefined);
        const endings = [isRestart(bytes), isEndOfMatch(bytes)].filter(Boolean);
        assert.ok(endings.length <= (message?.type === 'goodbye' ? 1 : 0));
        return message ? 'read' : 'refused';
      },
    },
  };
}
