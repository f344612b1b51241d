import type { PhysicsBody } from '@babylonjs/core';
import { take } from 'rxjs';
import type { Collision } from 'tickstream/babylon';
import { expect, it } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at, createWorld } from '../physics/physics-world';

describeWithBabylon('physics events', (babylon) => {
  it.each([1, 4])('emits one collision a pair and tick, with %i substeps', (substeps) => {
    const { loop, world, physics, box, ground, vec } = createWorld(babylon, { substeps });
    world.scale = 0.5;
    const events: Collision<PhysicsBody>[] = [];
    const lags = new Set<number>();
    physics.collision$.subscribe(
      (event) => (events.push(event), lags.add(world.time - event.time)),
    );
    const floor = ground();
    const crate = box([3, 1, 0]);
    loop.advance(60);
    crate.setLinearVelocity(vec(0, 8));
    loop.advance(20);

    expect(events.map(({ type }) => type).join(' ')).toMatch(/^(start (stay )+end ?)+$/);
    expect([...lags]).toEqual([0]);
    const { a, b, point, normal } = events[0]!;
    expect([a, b].filter((body) => body === floor || body === crate)).toHaveLength(2);
    expect(normal).toEqual({
      x: expect.closeTo(0),
      y: expect.closeTo(a === floor ? 1 : -1),
      z: expect.closeTo(0),
    });
    expect(point!.y).toBeCloseTo(0, 1);
    expect(Math.abs(point!.x - 3)).toBeLessThan(0.51);
    expect(events[1]!.point).not.toBe(point);
    // The floor has taken all that gravity gave in half a second.
    expect(events.reduce((sum, { impulse }) => sum + impulse, 0)).toBeCloseTo(5, 0);
    expect(events.at(-1)).toMatchObject({ point: undefined, normal: undefined, impulse: 0 });
  });

  it('emits a passage through a trigger', () => {
    const { loop, physics, box } = createWorld(babylon);
    const zone = box([0, 0, 0], 'STATIC');
    zone.shape!.isTrigger = true;
    const crate = box([0, 2, 0]);
    const seen: unknown[] = [];
    physics.trigger$.subscribe(({ type, a, b, time }) => {
      seen.push([type, [a, b].includes(zone) && [a, b].includes(crate), Math.round(time / 50)]);
    });
    loop.advance(60);
    expect(seen).toEqual([
      ['enter', true, 9],
      ['exit', true, 16],
    ]);
  });

  it('lets a handler dispose and make bodies', () => {
    const { loop, physics, box } = createWorld(babylon, { substeps: 2 });
    const posts = [-0.6, 0.6].map((x) => box([x, -0.5, 0], 'STATIC'));
    const crate = box([0, 1, 0]);
    const debris: PhysicsBody[] = [];
    const types: string[] = [];
    physics.collision$.subscribe(({ type }) => {
      types.push(type);
      if (type === 'end') return;
      crate.transformNode.dispose();
      debris.push(box([20, 0, 0]));
    });
    loop.advance(60);
    // The crate's start with the second post was still waiting, and is dropped with its end.
    expect(types).toEqual(['start', 'end']);
    expect(debris).toHaveLength(1);
    expect(at(debris[0]!).y).toBeLessThan(-1);
    expect(posts.some((post) => post.isDisposed)).toBe(false);
  });

  it('lets a handler dispose the physics', () => {
    const { loop, physics, box, ground } = createWorld(babylon);
    ground();
    for (const x of [0, 5]) box([x, 0.5, 0]);
    const seen: string[] = [];
    physics.collision$.subscribe({
      next: ({ type }) => (seen.push(type), physics.dispose()),
      complete: () => seen.push('complete'),
    });
    loop.advance(5);
    expect(seen).toEqual(['start', 'complete']);
  });

  it("leaves Babylon's callbacks as the user last set them", () => {
    const { loop, physics, box } = createWorld(babylon);
    const bodies = [0, 5, 10].map((x) => box([x, 0, 0]));
    const masks = () => bodies.map((body) => body.getEventMask() & 7);
    bodies[0]!.setCollisionCallbackEnabled(true);
    const subscription = physics.collision$.subscribe();
    loop.advance();
    expect(masks()).toEqual([7, 7, 7]);
    bodies[1]!.setCollisionCallbackEnabled(true);
    subscription.unsubscribe();
    loop.advance();
    expect(masks()).toEqual([7, 7, 0]);
    physics.collision$.subscribe();
    loop.advance();
    physics.dispose();
    expect(masks()).toEqual([7, 7, 0]);
  });

  it('names the thin instance that collided', () => {
    const { scene, loop, physics, ground } = createWorld(babylon);
    ground();
    const mesh = babylon.MeshBuilder.CreateBox('crates', {}, scene);
    for (const y of [9, 1]) mesh.thinInstanceAdd(babylon.Matrix.Translation(y, y, 0));
    const { body } = new babylon.PhysicsAggregate(mesh, babylon.PhysicsShapeType.BOX, { mass: 1 });
    const indices: number[] = [];
    physics.collision$
      .pipe(take(1))
      .subscribe(({ a, aIndex, bIndex }) => indices.push(a === body ? aIndex : bIndex));
    loop.advance(40);
    expect(indices).toEqual([1]);
  });
});
