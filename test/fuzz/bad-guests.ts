import assert from 'node:assert/strict';
import type { Random } from 'tickstream/math';
import { toServer } from '../../src/net/signaling/signaling-protocol';
import { duel, idle } from '../net/duel';
import { anyTampering, pick, type Properties, spoil, type Tampering } from './forgery';
import { ECHOES, playMeeting, playPeers, playRoom } from './scenes';

/** Whatever one connection sends, the others play on. */
export function badGuests(): Properties {
  return {
    room: {
      cases: 20,
      check(random) {
        const { honest, other, states, state, run } = playRoom({ up: anyTampering(random) }, 800);
        const outcome = other.states.error ? 'expelled' : 'kept';
        other.loop.stop();
        honest.input = idle;
        run(100);
        assert.ifError(states.error ?? honest.states.error);
        assert.deepEqual(honest.statuses.values, ['connecting', 'playing']);
        const { tick, state: seen } = honest.snapshots.values.at(-1)!;
        const then = states.values.find((each) => each.tick === tick)!.current;
        assert.deepEqual(seen, duel.view!(then, 0));
        assert.ok(tick > 48 && state().players[0]!.shots >= 6, 'the honest player was held up');
        return outcome;
      },
    },
    'rollback host': {
      cases: 20,
      check(random) {
        const { host, honest, other } = playPeers({ up: anyTampering(random) }, 1700);
        assert.ifError(host.states.error ?? honest.states.error);
        assert.deepEqual(honest.desyncs.values, []);
        // Of 102 ticks. A guest may hold a match up for its timeout, twice, and slow it by a tenth.
        const tick = Math.min(host.now().confirmedTick, honest.now().confirmedTick);
        assert.ok(tick > 55, `the match got only to tick ${tick}`);
        const [ours, theirs] = [honest, host].map(
          ({ confirmed }) => confirmed.values.find((each) => each.tick === tick)!.state,
        );
        assert.deepEqual(ours, theirs);
        return other.states.error ? 'expelled' : 'kept';
      },
    },
    meeting: { cases: 40, check: (random) => meet(anyTampering(random), 'guest') },
    'meeting with a spectator': {
      cases: 40,
      check: (random) => meet(pick(random, [anyTampering, spoilHellos])(random), 'spectator'),
    },
  };
}

function meet(up: Tampering, who: 'guest' | 'spectator'): string {
  const { honest, other } = playMeeting({ up }, who);
  assert.deepEqual(honest, [...Array(ECHOES).keys()]);
  return other.length < ECHOES ? 'expelled' : 'kept';
}

/** Only a hello says that a peer comes to watch: one asks for a ticket, and the next uses it. */
function spoilHellos(random: Random): Tampering {
  return (bytes) => {
    const isSpoiled = toServer.read(bytes).type === 'hello' && random.int(0, 1);
    return [isSpoiled ? spoil(random, bytes) : bytes];
  };
}
