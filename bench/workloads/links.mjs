import { map } from 'rxjs';
import { createLoop } from 'tickstream';
import { host, predict } from 'tickstream/net';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';

const HZ = 60;
const TICK_MS = 1000 / HZ;
const LATENCY_MS = 75;
const JOINING_MS = 2000;
const MATCH_MS = 60_000;
const SEEDS = 10;
const MAX_CLEAN_DELAY_MS = 110;

/** Its one entity moves a unit in a millisecond, so its x tells which moment a frame shows. */
const game = defineSimulation({
  id: 'steady',
  version: 1,
  hz: HZ,
  seats: 1,
  input: inputLayout({ move: field.direction(), aim: field.angle(), fire: field.pressed() }),
  create: () => ({ x: 0 }),
  step: ({ x }) => ({ x: x + TICK_MS }),
  entities: ({ x }) => [{ id: 'steady', pose: { position: { x, y: 0, z: 0 } } }],
});

/** A minute of an idle player on a reliable link: each frame that they drew, and the bytes they sent. */
function play(seed, loss) {
  const network = createNetwork({ seed });
  const [serverLoop, loop] = [0, 1].map(() => createLoop({ clock: network.clock(), hz: HZ }));
  const room = host(game, { loop: serverLoop, seed });
  const frames = [];
  let uploaded = 0;

  const server = network.route({ latency: LATENCY_MS, reliable: true, loss }).to((far) => {
    room.accept(far);
    far.message$.subscribe(({ length }) => (uploaded += length));
  });
  const client = predict(game, { loop, server });
  const input$ = loop.tick$.pipe(map(() => game.input.neutral));
  input$.pipe(client.run).subscribe();
  client.entities$.subscribe(([{ pose }]) => frames.push({ now: network.now, x: pose.position.x }));
  serverLoop.start();
  loop.start();

  network.run(JOINING_MS);
  [frames.length, uploaded] = [0, 0];
  network.run(MATCH_MS);
  client.dispose();
  room.dispose();
  if (frames.length < MATCH_MS / TICK_MS - 1) throw new Error('the client did not draw each frame');
  return { frames, uploaded };
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function unevenPercent({ frames }) {
  const speeds = frames.slice(1).map(({ now, x }, i) => (x - frames[i].x) / (now - frames[i].now));
  return mean(speeds.map((speed) => (Math.abs(speed - 1) > 0.25 ? 100 : 0)));
}

/** @type {import('../harness/suites.mjs').Benchmark} */
export const idleUploadBytes = {
  id: 'net.idleUploadBytes',
  target: { atMost: 600 },
  async measure() {
    const figure = play(1, 0).uploaded / (MATCH_MS / 1000);
    return { figure, costs: { tickstream: figure }, unit: 'bytes a second' };
  },
};

/** @type {import('../harness/suites.mjs').Benchmark} */
export const unevenFramesOnTcp = {
  id: 'net.unevenFramesOnTcp',
  target: { atMost: 0.3 },
  async measure() {
    const behind = Math.max(...play(1, 0).frames.map(({ now, x }) => now - LATENCY_MS - x));
    if (behind > MAX_CLEAN_DELAY_MS) throw new Error(`a clean link is drawn ${behind} ms behind`);
    const matches = Array.from({ length: SEEDS }, (_, seed) => unevenPercent(play(seed + 1, 0.01)));
    const costs = { 'all matches': mean(matches), 'the worst': Math.max(...matches) };
    return { figure: mean(matches), costs, unit: '% of frames' };
  },
};
