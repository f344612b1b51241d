import { SnapshotInterpolation } from '@geckos.io/snapshot-interpolation';
import { axisAngle } from 'tickstream/math';
import { createSnapshotBuffer } from 'tickstream/net';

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
