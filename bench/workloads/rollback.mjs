import { map, Observable, Subject } from 'rxjs';
import { createLoop } from 'tickstream';
import { createHeap, createTable } from 'tickstream/columns';
import { rollback } from 'tickstream/net';
import { field, inputLayout } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { createBirds, digest, FIELDS, moveColumns, moveObjects, steerAt } from './flock.mjs';

/**
 * @typedef {object} Match
 * @property {number} count - Entities.
 * @property {number} ticks - The tick whose states are compared.
 * @property {number} latency - Ticks from sending an input to the frame that reads it.
 * @property {number} hold - Ticks between changes of each player's input.
 */

export const STEP = 1000 / 60;

/** A message is read in the first frame after it arrives, so it arrives half a step before. */
export const millisecondsOf = (latency) => (latency - 0.5) * STEP;

/** The flock as a table. With `pose` its numbers are floats, and a row has a whole 3D pose. */
export function asTable(count, { pose = false } = {}) {
  const birds = createBirds(count);
  const names = pose ? FIELDS.filter((name) => name !== 'x' && name !== 'y') : FIELDS;
  const columns = Object.fromEntries(names.map((name) => [name, pose ? 'f32' : 'i32']));
  // As the manual advises: rows are copied faster out of memory that is not shared.
  const heap = createHeap({ shared: false });
  return {
    create() {
      const table = createTable(heap, { capacity: count, pose, columns });
      for (const bird of birds) table.add(bird);
      return table;
    },
    move: (table, steers) => moveColumns(table.columns, table.count, steers),
    digest: (table) => digest(count, (name, i) => table.columns[name][i]),
  };
}

/** The flock as objects. With `isDrawn` each tick's two states are read, as a blend reads them. */
export function asPlainData(count, { isDrawn = false } = {}) {
  const draw = ({ previous, current }) => {
    if (previous.length !== count || current.length !== count) throw new Error('birds are missing');
  };
  return {
    draw: isDrawn ? draw : undefined,
    create: () => createBirds(count),
    move: moveObjects,
    digest: (birds) => digest(count, (name, i) => birds[i][name]),
  };
}

/**
 * Plays a match. `result` is each peer's digest of the tick `ticks`. `cost` is the nanoseconds from
 * when both peers have created their states, which is before the first tick.
 *
 * @param {Match} match
 * @param {(milliseconds: number, rollback: number) => void} [onFrame] - Hears of each peer's frames.
 */
export function playRollback(flock, match, onFrame) {
  const network = createNetwork();
  const route = network.route({ latency: millisecondsOf(match.latency) });
  const guest$ = new Subject();
  const peers = [{ guest$ }, { host: route.to((transport) => guest$.next(transport)) }].map(
    (links, seat) => startPeer({ flock, match, clock: network.clock(), links, seat, onFrame }),
  );
  const runWhile = (test) => {
    while (peers.some(test)) {
      if (network.now > 2 * match.ticks * STEP + 5000) throw new Error('the match has stalled');
      network.run(STEP);
    }
  };
  runWhile(({ hasState }) => !hasState);
  if (peers.some(({ tick }) => tick)) throw new Error('the match has started before the timing');
  const start = process.hrtime.bigint();
  runWhile(({ confirmed }) => confirmed < match.ticks);
  const cost = Number(process.hrtime.bigint() - start);
  for (const { stop } of peers.toReversed()) stop();
  return { cost, result: peers.map(({ last }) => last) };
}

function startPeer({ flock, match, clock, links, seat, onFrame }) {
  const peer = {
    hasState: false,
    tick: 0,
    confirmed: 0,
    rollback: 0,
    last: undefined,
    stop: () => loop.dispose(),
  };
  const game = {
    id: 'flock',
    version: 1,
    hz: 60,
    seats: 2,
    input: inputLayout({ steer: field.int(-1, 1) }),
    create() {
      peer.hasState = true;
      return flock.create();
    },
    step(state, [first, second], { tick }) {
      flock.move(state, [first.input.steer, second.input.steer]);
      if (tick === match.ticks) peer.last = flock.digest(state);
      return state;
    },
  };
  const report = (milliseconds) => {
    onFrame(milliseconds, peer.rollback);
    peer.rollback = 0;
  };
  const loop = createLoop({ hz: 60, clock: onFrame ? timed(clock, report) : clock });
  const { run, stats$, desync$ } = rollback(game, {
    loop,
    peers: links,
    seed: 1,
    inputDelayTicks: 0,
  });

  const input$ = loop.tick$.pipe(map(() => ({ steer: steerAt(seat, peer.tick + 1, match.hold) })));
  input$.pipe(run).subscribe(flock.draw);
  stats$.subscribe((stats) => {
    peer.tick = stats.tick;
    peer.confirmed = stats.confirmedTick;
    peer.rollback = stats.rollbackTicks;
  });
  desync$.subscribe(({ path }) => {
    throw new Error(`the peers differ at ${path}`);
  });
  loop.start();
  return peer;
}

/** Reports how long each of a clock's frames took. */
function timed(clock, report) {
  return new Observable((subscriber) =>
    clock.subscribe((reading) => {
      const start = performance.now();
      subscriber.next(reading);
      report(performance.now() - start);
    }),
  );
}
