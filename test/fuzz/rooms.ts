import { createLoop } from 'tickstream';
import { host } from 'tickstream/net';
import { SaveError } from 'tickstream/sim';
import { readWelcomeDetails } from '../../src/net/room/room-protocol';
import { checksumOfRoom, type RoomFields } from '../../src/net/room/room-save';
import { market } from '../net/room/fixtures/market';
import { openMarket } from '../net/room/market-rig';
import { damage, forge, outcomeOf, pick, type Properties } from './forgery';

const CASES = 300;

/** What a room stores, and what it adds to a welcome, after it has been spoiled. */
export function rooms(): Properties {
  const rig = openMarket({ record: true });
  rig.join({}, { profile: { name: 'Ann', email: '' } });
  rig.run(100);
  rig.room.send('say', 'unread');
  rig.run(20);
  rig.loop.stop();
  rig.join({}, { profile: { name: 'Not yet seen', email: '' } });
  rig.run(100);
  const text = rig.room.save();
  const noBigInts = (_: string, value: unknown) => (typeof value === 'bigint' ? 0 : value);

  function restore(saved: string): void {
    const loop = createLoop({ hz: market.hz });
    try {
      // Whatever opens must be fit to save again.
      host(market, { loop, restore: saved, record: true }).save();
    } finally {
      loop.dispose();
    }
  }

  return {
    "a room's save": {
      cases: CASES,
      check(random) {
        if (!random.int(0, 3)) {
          const damaged = new TextDecoder().decode(damage(random, new TextEncoder().encode(text)));
          return outcomeOf(() => restore(damaged), SaveError);
        }
        // A forger can give the checksum too.
        const whole = JSON.parse(text) as RoomFields;
        const name = pick(random, ['seed', 'match', 'sessions', 'events', 'players'] as const);
        const forged = JSON.stringify({ ...whole, [name]: forge(random, whole[name]) }, noBigInts);
        const fields = JSON.parse(forged) as RoomFields;
        let checksum = 0;
        outcomeOf(() => (checksum = checksumOfRoom(fields)), Error);
        return outcomeOf(() => restore(JSON.stringify({ ...fields, checksum })), SaveError);
      },
    },
    "a welcome's details": {
      cases: CASES,
      check: (random) =>
        outcomeOf(() => readWelcomeDetails(forge(random, { restoredTick: 60, delayTicks: 30 }))),
    },
  };
}
