// An hour of a match on a bad network, whichever driver plays it.
import assert from 'node:assert/strict';
import { filter, map, Subject } from 'rxjs';
import { createLoop } from 'tickstream';
import { createRandom } from 'tickstream/math';
import { createNetwork } from 'tickstream/testing';
import { inputAt, skirmish } from '../../bench/workloads/skirmish.mjs';
import { createAgreement } from './agreement.mjs';
import { createTally, pick } from './tally.mjs';

const ROUTE = { latency: 40, jitter: 15, loss: 0.03, duplication: 0.01, reordering: 0.01 };
/** Each round starts with a mishap, and lasts so many milliseconds. */
const ROUND = 15_000;

/** What befalls a guest. Each gives who plays on in their place. */
const MISHAPS = {
  departures(guest, { join }) {
    guest.loop.dispose();
    return join();
  },
  cuts(guest) {
    guest.route.cut();
    return guest;
  },
  outages(guest, { network, random }) {
    guest.route.set({ partitioned: true });
    network.run(random.int(500, 7000));
    guest.route.set({ partitioned: false });
    return guest;
  },
  crashes(guest, { join }) {
    guest.route.set({ partitioned: true });
    guest.loop.dispose();
    return join();
  },
  reloads(guest, { join }) {
    guest.route.set({ partitioned: true });
    guest.loop.dispose();
    return join(guest.token);
  },
};

/**
 * @param {object} mode
 * @param {number} mode.guests
 * @param {Function} mode.open - From a loop and the guests' connections to the host's match.
 * @param {Function} mode.connect - From a loop, a connector and a token to a guest's match.
 * @param {Function} mode.certain - From either match to its certain `{ tick, state }`s.
 * @returns {import('../harness/scenarios.mjs').Scenario}
 */
export function party(mode) {
  return { rounds: 3_600_000 / ROUND, quickRounds: 1, start: () => start(mode) };
}

function start({ guests: count, open, connect, certain }) {
  const [network, random] = [createNetwork({ seed: 1 }), createRandom(1)];
  const tally = createTally(['ticks', 'states agreed', 'hits', 'connections']);
  const { work } = tally;
  const agreement = createAgreement();
  const guest$ = new Subject();

  /** A machine that plays, if its match has a seat, and draws. */
  function startMachine(fps, drive) {
    const loop = createLoop({ clock: tally.watch(network.clock(fps)), hz: skirmish.hz });
    const match = drive(loop);
    const machine = { loop, match, tick: 0, status: undefined, token: undefined };
    const follow = (stream, next) => stream?.pipe(tally.watch).subscribe(next);
    const lead = random.int(0, 1000);
    follow(match.run?.(loop.tick$.pipe(map((_, tick) => inputAt(lead + tick)))));
    follow(match.entities$);
    follow(match.stats$);
    follow(match.desync$, ({ path }) => assert.fail(`a desync at ${path}`));
    follow(match.status$, (status) => (machine.status = status));
    follow(match.seat$, ({ token }) => (machine.token = token));
    follow(certain(match), ({ tick, state }) => {
      machine.tick = tick;
      if (agreement.report(tick, state)) work['states agreed']++;
    });
    loop.start();
    return machine;
  }

  function join(token) {
    const route = network.route({ ...ROUTE, clockDrift: random.int(-100, 100) });
    const connector = route.to((transport) => guest$.next(transport));
    const drive = (loop) => connect(loop, connector.pipe(tally.count('connections')), token);
    return Object.assign(startMachine(pick(random, [30, 60, 144]), drive), { route });
  }

  const host = startMachine(60, (loop) => open(loop, tally.watch(guest$)));
  const isHit = ({ status, event }) => status === 'confirmed' && event.type === 'hit';
  host.match.event$.pipe(filter(isHit), tally.count('hits'), tally.watch).subscribe();
  const guests = Array.from({ length: count }, () => join());
  network.run(2000);

  return {
    play(round) {
      const end = (round + 1) * ROUND;
      const [name, befall] = Object.entries(MISHAPS)[round % Object.keys(MISHAPS).length];
      const index = random.int(0, count - 1);
      guests[index] = befall(guests[index], { network, random, join });
      work[name] = (work[name] ?? 0) + 1;
      const agreed = work['states agreed'];
      network.run(end - network.now);

      for (const { status, tick } of guests) {
        assert.equal(status, 'playing', `a guest is ${status} after round ${round}, of ${name}`);
        assert(Math.abs(host.tick - tick) < skirmish.hz, `a guest lags after round ${round}`);
      }
      assert(work['states agreed'] > agreed, `no states were compared in round ${round}`);
    },
    finish() {
      work.ticks = host.tick;
      for (const { loop } of [...guests, host]) loop.dispose();
      network.run(ROUND);
      return tally.close();
    },
  };
}
