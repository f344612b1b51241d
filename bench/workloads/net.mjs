import { SnapshotInterpolation } from '@geckos.io/snapshot-interpolation';
import { map } from 'rxjs';
import { createLoop } from 'tickstream';
import { axisAngle, hashData } from 'tickstream/math';
import { createSnapshotBuffer, host, predict } from 'tickstream/net';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';

const HZ = 60;
const UP = { x: 0, y: 1, z: 0 };

/** Each body circles a point of its own, so that its numbers use all their digits. */
function poseAt(id, tick) {
  const angle = id + 1 + tick / 100;
  return {
    position: { x: id + Math.cos(angle), y: Math.sin(2 * angle), z: id + Math.sin(angle) },
    rotation: axisAngle(UP, angle),
  };
}

/** A world in which every tenth body moves and turns. */
function createWorld(count) {
  return defineSimulation({
    id: 'world',
    version: 1,
    hz: HZ,
    seats: 1,
    input: inputLayout({ fire: field.pressed() }),
    create: () => ({
      age: 0,
      bodies: Array.from({ length: count }, (_, id) => ({ id, health: 100, ...poseAt(id, 0) })),
    }),
    step(state) {
      state.age++;
      for (let id = 0; id < count; id += 10) Object.assign(state.bodies[id], poseAt(id, state.age));
      return state;
    },
  });
}

/**
 * The bytes a snapshot over five seconds of play, at a round trip of 100 ms. All that the server
 * sends is counted, against the JSON of the states alone.
 */
export function snapshotBytes(count) {
  const game = createWorld(count);
  const network = createNetwork();
  const [serverLoop, loop] = [0, 1].map(() => createLoop({ clock: network.clock(), hz: HZ }));
  const room = host(game, { loop: serverLoop, seed: 1 });
  let [sent, json, snapshots] = [0, 0, 0];
  let agrees = true;

  const server = network.route({ latency: 50 }).to((far) => {
    const send = (bytes) => {
      sent += bytes.length;
      far.send(bytes);
    };
    room.accept({ message$: far.message$, send, close: () => far.close(), now: () => far.now() });
  });
  const client = predict(game, { loop, server });
  client.snapshot$.subscribe(({ state }) => {
    const isRight = ({ id, position, rotation }) =>
      hashData({ position, rotation }) === hashData(poseAt(id, id % 10 ? 0 : state.age));
    agrees &&= state.bodies.length === count && state.bodies.every(isRight);
    json += Buffer.byteLength(JSON.stringify(state));
    snapshots++;
  });
  const input$ = loop.tick$.pipe(map(() => game.input.neutral));
  const playing = input$.pipe(client.run).subscribe();
  serverLoop.start();
  loop.start();

  // Joining sends whole snapshots until the first is acknowledged.
  network.run(1000);
  [sent, json, snapshots] = [0, 0, 0];
  network.run(5000);
  const bytes = { tickstream: sent / snapshots, JSON: json / snapshots };
  playing.unsubscribe();
  room.dispose();
  if (!agrees) throw new Error("results differ: a snapshot is not the server's state");
  return bytes;
}

/** A frame a tick, a snapshot every fourth, drawn 100 ms behind. The first frames fill the buffer. */
export const FRAMES = 24;
const EVERY = 4;
const DELAY = 6;

function createSnapshots(count, toEntity) {
  return Array.from({ length: (DELAY + FRAMES) / EVERY + 2 }, (_, index) =>
    Array.from({ length: count }, (_, id) => toEntity(id, poseAt(id, index * EVERY))),
  );
}

/** Plays the snapshots through a buffer, and sums what it draws. */
function play(snapshots, { add, draw, weigh }) {
  let sum = 0;
  for (let tick = 0; tick <= DELAY + FRAMES; tick++) {
    if (tick % EVERY === 0) add(tick, snapshots[tick / EVERY]);
    const entities = draw(tick - DELAY);
    if (tick > DELAY) for (const entity of entities) sum += weigh(entity);
  }
  // The two ways to blend rotations differ in the seventh place.
  return Math.round(sum * 100);
}

const weighPose = ({ x, y, z }, rotation) => x + y + z + rotation.y + rotation.w;

export function bufferFrames(count) {
  const snapshots = createSnapshots(count, (id, pose) => ({ id, pose }));
  return () => {
    const buffer = createSnapshotBuffer({ hz: HZ, delay: (DELAY * 1000) / HZ });
    return play(snapshots, {
      add: (tick, entities) => buffer.add(tick, entities),
      draw: () => buffer.advance(1000 / HZ),
      weigh: ({ pose }) => weighPose(pose.position, pose.rotation),
    });
  };
}

/** What its `calcInterpolation` does, with the time given in place of `Date.now()`. */
export function geckosFrames(count) {
  const snapshots = createSnapshots(count, (id, pose) => ({
    id,
    ...pose.position,
    q: pose.rotation,
  }));
  // It would take a time of 1 or less for a fraction.
  const timeOf = (tick) => 1000 + tick;
  return () => {
    const geckos = new SnapshotInterpolation();
    return play(snapshots, {
      add: (tick, state) => geckos.vault.add({ id: `${tick}`, time: timeOf(tick), state }),
      draw(tick) {
        if (tick <= 0) return [];
        const { older, newer } = geckos.vault.get(timeOf(tick));
        return geckos.interpolate(older, newer, timeOf(tick), 'x y z q(quat)').state;
      },
      weigh: (entity) => weighPose(entity, entity.q),
    });
  };
}
