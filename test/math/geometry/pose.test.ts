import fc from 'fast-check';
import { axisAngle, lerp, lerpPose, lerpVec3, slerp, type Quat, type Vec3 } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { describeWithBabylon } from '../../babylon/packages';

/** Evenly spread: `fc.double` mostly yields values next to 0. */
const between = (min: number, max: number) =>
  fc.integer({ min: 0, max: 1e6 }).map((step) => lerp(min, max, step / 1e6));
const alpha = between(0, 1);
const angle = between(-10, 10);
const vector = fc.record({ x: between(-99, 99), y: between(-99, 99), z: between(-99, 99) });
const axis = vector.filter(({ x, y, z }) => Math.hypot(x, y, z) > 0);
const seeded = { seed: 2, numRuns: 300 };

const UP = { x: 0, y: 1, z: 0 };
const yaw = (degrees: number) => axisAngle(UP, (degrees * Math.PI) / 180);
const near = (value: Vec3 | Quat, digits = 6) => ({
  x: expect.closeTo(value.x, digits),
  y: expect.closeTo(value.y, digits),
  z: expect.closeTo(value.z, digits),
  ...('w' in value && { w: expect.closeTo(value.w, digits) }),
});

describeWithBabylon('poses', ({ Quaternion, Vector3 }) => {
  const toVector = ({ x, y, z }: Vec3) => new Vector3(x, y, z);
  const vector3 = vector.map(toVector);
  const quaternion = fc.tuple(axis, angle).map(([a, b]) => Quaternion.RotationAxis(toVector(a), b));
  const pose = fc.record({ position: vector3, rotation: quaternion, scale: vector3 });

  it('axisAngle agrees with RotationAxis', () => {
    fc.assert(
      fc.property(axis, angle, (around, by) => {
        expect(axisAngle(around, by)).toEqual(near(Quaternion.RotationAxis(toVector(around), by)));
      }),
      seeded,
    );
  });

  it("lerpPose takes Babylon's objects, and agrees with Lerp and Slerp", () => {
    fc.assert(
      fc.property(pose, pose, alpha, (from, to, amount) => {
        expect(lerpPose(from, to, amount)).toEqual({
          position: near(Vector3.Lerp(from.position, to.position, amount)),
          rotation: near(Quaternion.Slerp(from.rotation, to.rotation, amount), 5),
          scale: near(Vector3.Lerp(from.scale, to.scale, amount)),
        });
      }),
      seeded,
    );
  });
});

describe('slerp', () => {
  it('takes the short way, at an even speed', () => {
    expect(slerp(yaw(350), yaw(10), 0.5)).toEqual(near(yaw(360)));
    expect(slerp(yaw(0), yaw(160), 0.25)).toEqual(near(yaw(40)));
  });

  it('stays accurate as the rotations become parallel or opposite in sign', () => {
    const gap = fc.integer({ min: 0, max: 20 }).map((power) => 10 ** -power);
    fc.assert(
      fc.property(axis, angle, gap, alpha, fc.boolean(), (around, from, by, amount, flip) => {
        const to = axisAngle(around, from + by + (flip ? 2 * Math.PI : 0));
        expect(slerp(axisAngle(around, from), to, amount)).toEqual(
          near(axisAngle(around, from + by * amount), 8),
        );
      }),
      seeded,
    );
  });
});

describe('lerpPose', () => {
  const bare = { position: { x: 0, y: 0, z: 0 } };
  const full = { position: { x: 4, y: 8, z: 0 }, rotation: yaw(90), scale: { x: 2, y: 2, z: 2 } };

  it('has the parts that `to` has', () => {
    const position = lerpVec3(bare.position, full.position, 0.5);
    expect(position).toEqual({ x: 2, y: 4, z: 0 });
    expect(lerpPose(full, bare, 0.5)).toStrictEqual({ position });
    expect(lerpPose(bare, full, 0.5)).toEqual({ ...full, position, rotation: near(yaw(90)) });
  });

  it('refuses what is not a pose', () => {
    expect(() => lerpPose(UP as never, bare, 0)).toThrow(/^lerpPose: from must be a pose/);
    expect(() => lerpPose(bare, null as never, 0)).toThrow(/^lerpPose: to .* got null$/);
  });
});

it('axisAngle refuses an axis or angle that makes no rotation', () => {
  expect(() => axisAngle({ x: 0, y: 0, z: 0 }, 1)).toThrow(/^axisAngle: axis's length .* got 0$/);
  expect(() => axisAngle({ ...UP, z: NaN }, 1)).toThrow(/^axisAngle: axis.z .* got NaN$/);
  expect(() => axisAngle(null as never, 1)).toThrow(/^axisAngle: axis .* got null$/);
  expect(() => axisAngle(UP, Infinity)).toThrow(/^axisAngle: angle .* got Infinity$/);
});
