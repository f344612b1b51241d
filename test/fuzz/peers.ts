import assert from 'node:assert/strict';
import { map } from 'rxjs';
import type { Random } from 'tickstream/math';
import { NetError, type RollbackOptions } from 'tickstream/net';
import { readDesync } from '../../src/net/rollback/desync';
import { toGuest, toHost } from '../../src/net/rollback/peer-protocol';
import { startPeers } from '../net/peer-rig';
import { TAVERNS } from '../net/rollback/tavern';
import {
  anyTampering,
  forge,
  outcomeOf,
  type Properties,
  spoil,
  tamper,
  type Tampering,
} from './forgery';
import type { Wiretap } from './scenes';

const game = TAVERNS.step;
const untouched: Tampering = (bytes) => [bytes];

/** The tavern for a peer that desyncs in tick 30. It takes any state that a snapshot gives it. */
const slipping: typeof game = {
  ...game,
  create: (seed, settings) => game.create(seed, { map: 'cellar', ...settings }),
  step(state, seats, context) {
    try {
      return game.step(context.tick === 30 ? { ...state, map: 'yard' } : state, seats, context);
    } catch {
      return state;
    }
  },
};

/** A host who chats with a tapped guest or spectator, and then ends the match. */
function chat({ up = untouched, down = untouched }: Wiretap, options: Partial<RollbackOptions>) {
  const rig = startPeers(game, {
    players: 1,
    spectators: 1,
    spectatorDelay: 100,
    profile: 'Ada',
    timeout: 200,
  });
  const connector = rig.network.route({ latency: 10 }).to((far) => rig.accept(tamper(far, up)));
  const host = connector.pipe(map((near) => tamper(near, down)));
  const other = rig.join({}, { ...options, peers: { host }, game: slipping });
  for (let line = 0; line < 8; line++) {
    rig.host.match.send('announce', `round ${line}`);
    other.match.send('say', `line ${line}`);
    rig.run(200);
  }
  rig.host.match.end('over');
  rig.run(300);
  return { host: rig.host, other };
}

function endingOf({ other }: ReturnType<typeof chat>): string {
  const { error } = other.states;
  if (error !== undefined && !(error instanceof NetError)) throw error;
  return error ? 'ended' : 'went on';
}

/** Forges the commands and profiles in updates, the origin of a desync, and a spectator's last updates. */
function forgeNewParts(random: Random): Tampering {
  return (bytes) => {
    const message = toGuest.read(bytes);
    if (random.int(0, 5)) return [bytes];
    try {
      if (message.type === 'finalEvents' || message.type === 'chunk') {
        return [toGuest.write({ ...message, bytes: spoil(random, message.bytes) })];
      }
      if (message.type !== 'update' || !(message.extras ?? message.origin)) return [bytes];
      const { extras, origin } = message;
      const forged = forge(random, origin ? { origin } : { extras }) as object;
      return [toGuest.write({ ...message, ...forged })];
    } catch {
      // What was forged does not have the form of a message.
      return [bytes];
    }
  };
}

/** Commands, spectators and desync reports between peers. */
export function peers(): Properties {
  const sent: Uint8Array[] = [];
  chat({ up: (bytes) => (sent.push(bytes), [bytes]) }, {});
  const desync = sent.map((bytes) => toHost.read(bytes)).find(({ type }) => type === 'desync')!;
  return {
    'desync reports': {
      cases: 300,
      check: (random) =>
        outcomeOf(() => {
          const message = toHost.read(spoil(random, toHost.write(desync)));
          if (message.type === 'desync') readDesync(message, 1);
        }),
    },
    'a guest that gets commands': {
      cases: 10,
      check: (random) => endingOf(chat({ down: forgeNewParts(random) }, {})),
    },
    'a spectator': {
      cases: 10,
      check: (random) => endingOf(chat({ down: forgeNewParts(random) }, { spectate: true })),
    },
    'the host of a spectator': {
      cases: 10,
      check(random) {
        const scene = chat({ up: anyTampering(random) }, { spectate: true });
        assert.ifError(scene.host.states.error);
        assert.equal(scene.host.confirmed.values.at(-1)!.state.lines.length, 8);
        assert.equal(scene.host.now().stalls, 0);
        return endingOf(scene);
      },
    },
  };
}
