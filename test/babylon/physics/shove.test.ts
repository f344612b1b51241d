import { createRewind } from 'tickstream';
import { rewindBody } from 'tickstream/babylon';
import { expect, it } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at, createWorld } from './physics-world';

describeWithBabylon('a slowed body that a faster kinematic body pushes', (babylon) => {
  it.each([
    [0.5, 15],
    [0.1, 15],
    [0.1, 25],
    [0.1, 50],
    [0.02, 50],
  ])('is not launched at scale %d by a rewind of %d ticks', (scale, ticks) => {
    const { world, physics, zones, box, loop, vec } = createWorld(babylon, {
      gravity: 0,
      hasZones: true,
    });
    let isHeld = false;
    const rewind = createRewind(world, { duration: 3000, while: () => isHeld });
    const ram = box([0, 0, 0]);
    ram.setLinearVelocity(vec(6));
    rewindBody(rewind, physics, ram);
    loop.advance(60);
    const crates = [box([3.7, 0, 0]), box([2.6, 0, 0])];
    const zone = zones.add({ center: vec(), radius: 99, scale });
    isHeld = true;
    loop.advance(ticks);
    expect(at(ram).x - at(crates[0]!).x).toBeGreaterThan(0.9);
    expect(at(crates[0]!).x - at(crates[1]!).x).toBeGreaterThan(0.9);
    isHeld = false;
    loop.advance(5);
    zone.dispose();
    loop.advance(5);
    for (const crate of crates) expect(crate.getLinearVelocity().length()).toBeLessThan(9);
  });

  it.each(['body', 'thin instance'])('leaves a piston no faster than the piston: %s', (kind) => {
    const { world, physics, ground, box, crates, loop, vec } = createWorld(babylon);
    ground();
    const crate = kind === 'body' ? box([2, 0.5, 0]) : crates([2, 0.5, 0], [2, 0.5, 9]).body;
    const slow = world.timeline('slow');
    slow.scale = 0.1;
    physics.bind(slow, crate);
    const piston = box([0, 0.6, 0], 'ANIMATED');
    piston.setLinearVelocity(vec(3));
    loop.advance(90);
    expect(crate.getObjectCenterWorld(0).x - at(piston).x).toBeCloseTo(1, 1);
    piston.setLinearVelocity(vec());
    loop.advance(3);
    expect(crate.getLinearVelocity(0).length()).toBeLessThan(3.5);
  });
});
