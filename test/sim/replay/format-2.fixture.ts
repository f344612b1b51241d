import { createLoop } from 'tickstream';
import { parseReplay, simulate, verifyReplay } from 'tickstream/sim';
import { manualClock } from 'tickstream/testing';
import { frozenShop } from '../fixtures/frozen-shop';

/** Verifies a replay, and plays on from a save. */
export default function play([replay, save]: [string, string]) {
  const loop = createLoop({ clock: manualClock(), hz: 60 });
  const match = simulate(frozenShop, { loop, record: true });
  let shop: unknown;
  match.state$.subscribe(({ current }) => (shop = current));
  match.load(save);
  match.send('buy', { items: ['boots'] });
  loop.advance(40);
  const resumed = verifyReplay(frozenShop, match.replay());
  loop.dispose();
  return { verdict: verifyReplay(frozenShop, parseReplay(frozenShop, replay)), resumed, shop };
}
