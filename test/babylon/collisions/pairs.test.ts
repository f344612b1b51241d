import type { PhysicsBody } from '@babylonjs/core';
import fc from 'fast-check';
import { filter, merge, type Observable, repeat, switchMap, take } from 'rxjs';
import type { Collision, Trigger } from 'tickstream/babylon';
import { expect, it } from 'vitest';
import { describeWithBabylon } from '../packages';
import { at, createWorld, FRAME_RATES, loadHavok, STEP, SURFACES } from '../physics/physics-world';

type Event = Collision<PhysicsBody> | Trigger<PhysicsBody>;

/** Collects the types of all events but 'stay'. */
function changesOf(...streams: Observable<Event>[]) {
  const types: string[] = [];
  merge(...streams).subscribe(({ type }) => type === 'stay' || types.push(type));
  return types;
}

describeWithBabylon('pairs of bodies', (babylon) => {
  const rolls = SURFACES.filter((kind) => kind !== 'height field').flatMap((kind) =>
    FRAME_RATES.map((fps, i) => ({ kind, fps, substeps: i + 1 })),
  );

  it.each(rolls)(
    'gives one start, one event a tick and one end across %o',
    ({ kind, fps, substeps }) => {
      const { clock, physics, box, ball, surface, vec } = createWorld(babylon, { substeps });
      box([0, 0, 0], 'STATIC').shape = surface(kind);
      const body = ball([-6.5, 0.5, 0.3]);
      body.setLinearVelocity(vec(2));
      const events: Collision<PhysicsBody>[] = [];
      physics.collision$.subscribe((event) => events.push(event));
      clock.run({ fps, duration: 3000 });
      expect(at(body).x).toBeGreaterThan(-3);
      physics.teleport(body, { position: vec(0, 9) });
      clock.run({ fps, duration: 100 });

      expect(events.map(({ type }) => type).join(' ')).toMatch(/^start (stay ){170,}end$/);
      expect(new Set(events.map(({ time }) => time)).size).toBe(events.length);
      expect(new Set(events.map(({ a }) => a)).size).toBe(1);
    },
  );

  it.each(rolls)(
    'gives one entry and one exit through a trigger of %o',
    ({ kind, fps, substeps }) => {
      const { clock, physics, box, surface, vec } = createWorld(babylon, { gravity: 0, substeps });
      box([0, 0, 0], 'STATIC').shape = surface(kind, true);
      box([-12, 0.2, 0.3]).setLinearVelocity(vec(24));
      const types = changesOf(physics.trigger$);
      clock.run({ fps, duration: 800 });
      expect(types).toEqual(['enter']);
      clock.run({ fps, duration: 300 });
      expect(types).toEqual(['enter', 'exit']);
    },
  );

  // Havok makes a ball hop on the edges of a height field, and hangs on one that is a trigger.
  it.each(FRAME_RATES)(
    'ends a contact with a height field only when no cell touches, at %i fps',
    (fps) => {
      const { plugin, loop, clock, physics, box, ball, surface, vec } = createWorld(babylon);
      box([0, 0, 0], 'STATIC').shape = surface('height field');
      ball([-6.5, 0.5, 0.3]).setLinearVelocity(vec(2));
      let types: string[] = [];
      let [touched, touches, cellsLeft] = [false, false, 0];
      physics.collision$.subscribe(({ type }) => types.push(type));
      plugin.onCollisionObservable.add(() => (touches = true));
      plugin.onCollisionEndedObservable.add(() => cellsLeft++);
      const seen: string[][] = [];
      const expected: string[][] = [];
      loop.ticks({ phase: 'post' }).subscribe(() => {
        seen.push(types);
        if (touches) expected.push([touched ? 'stay' : 'start']);
        else expected.push(touched ? ['end'] : []);
        [types, touched, touches] = [[], touches, false];
      });
      clock.run({ fps, duration: 2000 });
      expect(seen).toEqual(expected);
      expect(cellsLeft).toBeGreaterThan(seen.flat().filter((type) => type === 'end').length);
    },
  );

  /** A crate that sleeps on a mesh floor, inside a trigger. */
  function asleep() {
    const stage = createWorld(babylon);
    const { loop, physics, box, surface } = stage;
    const floor = box([0, 0, 0], 'STATIC');
    floor.shape = surface('mesh');
    const zone = box([0, 1, 0], 'STATIC');
    zone.shape = surface('container', true);
    const crate = box([0.3, 0.5, 0.4]);
    const types = changesOf(physics.collision$, physics.trigger$);
    loop.advance(400);
    let stays = 0;
    physics.collision$.subscribe(({ type }) => type === 'stay' && stays++);
    loop.advance(3);
    expect([stays, types.splice(0)]).toEqual([0, ['start', 'enter']]);
    return { ...stage, floor, zone, crate, types };
  }

  it('stays together through waking, new shapes, a new event mask and a teleport along the floor', () => {
    const { scene, loop, physics, floor, zone, crate, types, surface, vec } = asleep();
    for (const change of [
      () => crate.setLinearVelocity(vec(0.5)),
      () => (crate.shape = new babylon.PhysicsShapeSphere(vec(), 0.5, scene)),
      () => (floor.shape = surface('container')),
      () => (zone.shape = surface('box', true)),
      () => crate.setCollisionCallbackEnabled(false),
      () => physics.teleport(crate, { position: vec(4, 0.5) }),
    ]) {
      change();
      loop.advance(30);
    }
    expect(types).toEqual([]);
    physics.teleport(crate, { position: vec(0, 9) });
    loop.advance();
    expect(types).toEqual(['end', 'exit']);
  });

  it('keeps the joint and the velocity of a body that loses its container inside a trigger', () => {
    const { scene, loop, physics, box, surface, vec } = createWorld(babylon, { gravity: 0 });
    box([0, 0, 0], 'STATIC').shape = surface('box', true);
    const [body, towed] = [box([0, 0, 0]), box([0, 5, 0])];
    const plain = body.shape;
    body.shape = surface('container');
    body.addConstraint(
      towed,
      new babylon.LockConstraint(vec(0, 5), vec(), vec(0, 1), vec(0, 1), scene),
    );
    const types = changesOf(physics.trigger$);
    for (const each of [body, towed]) each.setLinearVelocity(vec(1));
    loop.advance(5);
    body.shape = plain;
    expect(body.getLinearVelocity().x).toBeCloseTo(1, 2);
    towed.applyImpulse(vec(0, -1), at(towed));
    loop.advance(10);
    expect(body.getLinearVelocity().y).toBeCloseTo(-0.5, 1);
    expect(types).toEqual(['enter']);
  });

  it('ends a contact that parts just as its event masks change', () => {
    const { loop, physics, floor, crate, types, vec } = asleep();
    for (const body of [floor, crate]) body.setCollisionCallbackEnabled(false);
    physics.teleport(crate, { position: vec(0, 9) });
    loop.advance();
    expect(types).toEqual(['end', 'exit']);
  });

  it.each([1, 0])('ends the pairs of a disposed body in the next tick, at scale %d', (scale) => {
    const { loop, world, crate, types } = asleep();
    world.scale = scale;
    crate.dispose();
    expect(types).toEqual([]);
    loop.advance();
    expect(types).toEqual(['end', 'exit']);
    loop.advance(5);
    expect(types).toHaveLength(2);
  });

  it("ends the pairs of a body that a trigger's handler disposes, in that same tick", () => {
    const { loop, physics, box, ground } = createWorld(babylon);
    ground();
    const crate = box([0, 0.5, 0]);
    const types = changesOf(physics.collision$, physics.trigger$);
    loop.advance(5);
    box([0, 0.5, 0], 'STATIC').shape!.isTrigger = true;
    physics.trigger$.subscribe(() => crate.dispose());
    loop.advance();
    expect(types).toEqual(['start', 'enter', 'end', 'exit']);
  });

  it('ends the contact of a thin instance that is removed', () => {
    const { loop, physics, crates, ground } = createWorld(babylon);
    ground();
    const { mesh, body } = crates([0, 0.5, 0], [3, 0.5, 0]);
    loop.advance(5);
    const seen: string[] = [];
    physics.collision$.subscribe(({ type, a, aIndex, bIndex }) => {
      if (type !== 'stay') seen.push(`${type} ${a === body ? aIndex : bIndex}`);
    });
    loop.advance(5);
    mesh.thinInstanceCount = 1;
    body.updateBodyInstances();
    loop.advance(5);
    expect(seen.splice(0).sort()).toEqual(['end 1', 'start 0', 'start 1']);

    // Another instance takes the index of a removed one, within one tick.
    const add = () => {
      mesh.thinInstanceAdd(babylon.Matrix.Translation(3, 0.5, 0));
      body.updateBodyInstances();
    };
    add();
    loop.advance(5);
    mesh.thinInstanceCount = 1;
    body.updateBodyInstances();
    add();
    loop.advance(5);
    expect(seen).toEqual(['start 1', 'end 1', 'start 1']);
  });

  it.each(['asleep', 'awake'])(
    'tells a late subscriber of the pairs that are together and %s',
    (state) => {
      const { loop, world, physics, crate, types, vec } = asleep();
      if (state === 'awake') crate.setLinearVelocity(vec(0.5));
      const events: Event[] = [];
      merge(physics.collision$, physics.trigger$).subscribe((event) => events.push(event));
      loop.advance();
      const { time } = world;
      expect(events).toMatchObject([
        { type: 'start', time, point: { y: expect.closeTo(0, 1) } },
        { type: 'enter', time },
      ]);
      expect(types).toEqual([]);
    },
  );

  it('keeps from a late subscriber the end of a pair whose start it missed', () => {
    const { loop, physics, crate, types, vec } = asleep();
    physics.teleport(crate, { position: vec(0, 9) });
    const late = changesOf(physics.collision$, physics.trigger$);
    loop.advance(2);
    expect([types, late]).toEqual([['end', 'exit'], []]);
  });

  it('lets a subscriber from inside a handler carry on from that event', () => {
    const { loop, physics, box, ground } = createWorld(babylon);
    ground();
    const crate = box([0, 0.5, 0]);
    const next = (wanted: string) =>
      physics.collision$.pipe(
        filter(({ type }) => type === wanted),
        take(1),
      );
    const repeated = changesOf(next('start').pipe(repeat(3)));
    const awaited = changesOf(next('start').pipe(switchMap(() => next('end'))));
    loop.advance(5);
    crate.dispose();
    loop.advance();
    expect([repeated, awaited]).toEqual([['start'], ['end']]);
  });

  it('keeps pairs together that change region together, and ends those that are left behind', () => {
    const { loop, physics, box, vec } = createWorld(babylon, { regionRadius: 10 });
    const [raft, zone] = [box([0, 0, 0], 'ANIMATED'), box([0, 0, 0], 'ANIMATED')];
    const crate = box([0, 1, 0]);
    zone.shape = new babylon.PhysicsShapeSphere(vec(0, 1), 0.2, zone.transformNode.getScene());
    zone.shape.isTrigger = true;
    for (const body of [raft, zone, crate]) body.setLinearVelocity(vec(25));
    const types = changesOf(physics.collision$, physics.trigger$);
    loop.advance(80);
    expect(at(crate).x).toBeGreaterThan(30);
    expect(types).toEqual(['start', 'enter']);
    physics.teleport(crate, { position: vec(500) });
    loop.advance();
    expect(types).toEqual(['start', 'enter', 'end', 'exit']);
  });

  const ACTIONS = [
    'spawn',
    'dispose',
    'doom',
    'teleport',
    'far',
    'kick',
    'shape',
    'floor',
    'zone',
    'mask',
    'motion',
    'scale',
    'instances',
    'subscribe',
  ] as const;
  const games = fc.record({
    substeps: fc.integer({ min: 1, max: 3 }),
    moves: fc.array(
      fc.record({
        action: fc.constantFrom(...ACTIONS),
        pick: fc.nat(59),
        ticks: fc.constantFrom(0, 1, 1, 2, 5, 30),
      }),
      { minLength: 25, maxLength: 25 },
    ),
  });
  type Game = typeof games extends fc.Arbitrary<infer Value> ? Value : never;

  /** Plays the moves, parts all bodies, and returns each subscriber's events by pair. */
  async function play({ substeps, moves }: Game, fps: number) {
    const stage = createWorld(babylon, {
      substeps,
      regionRadius: 200,
      havok: await loadHavok(),
      render: fps !== 60,
    });
    const { scene, loop, clock, world, physics, box, ball, surface, crates, vec } = stage;
    const slow = world.timeline('slow');
    const [floor, zone] = [box([0, 0, 0], 'STATIC'), box([0, 0.7, 0], 'STATIC')];
    floor.shape = surface('mesh');
    zone.shape = surface('container', true);
    const thin = crates([-2, 0.5, 0], [-2, 1.5, 0]);
    const bodies = [box([0, 0.5, 0]), ball([0, 1.5, 0]), box([1, 0.6, 0])];
    physics.bind(slow, bodies[0]!);

    const logs: Map<string, string>[] = [];
    const names = new Map<PhysicsBody, number>();
    const nameOf = (body: PhysicsBody) => names.get(body) ?? names.set(body, names.size).size - 1;
    const subscribe = () => {
      for (const stream of [physics.collision$, physics.trigger$] as Observable<Event>[]) {
        const log = new Map<string, string>();
        logs.push(log);
        stream.subscribe(({ type, a, b, aIndex, bIndex }) => {
          const pair = [`${nameOf(a)}.${aIndex}`, `${nameOf(b)}.${bIndex}`].sort().join();
          log.set(pair, `${log.get(pair) ?? ''}${type} `);
        });
      }
    };
    const doomed = new Set<PhysicsBody>();
    subscribe();
    merge(physics.collision$, physics.trigger$).subscribe(({ a, b }) => {
      for (const body of [a, b]) if (doomed.has(body)) body.dispose();
    });

    const act = (action: (typeof ACTIONS)[number], pick: number) => {
      const alive = bodies.filter(({ isDisposed }) => !isDisposed);
      const body = alive[pick % alive.length];
      const place = vec((pick % 5) - 2, 0.5 + (pick % 3), 0.1);
      if (action === 'spawn' || !body) {
        bodies.push((pick % 2 ? box : ball)([place.x, place.y, place.z]));
        if (pick % 3) physics.bind(slow, bodies.at(-1)!);
        return;
      }
      ({
        dispose: () => body.dispose(),
        doom: () => doomed.add(body),
        teleport: () => physics.teleport(body, { position: place }),
        far: () => physics.teleport(body, { position: vec(1000, 0, pick % 2) }),
        kick: () => body.setLinearVelocity(place),
        shape: () => (body.shape = new babylon.PhysicsShapeSphere(vec(), place.y / 3, scene)),
        floor: () => (floor.shape = surface(SURFACES[pick % 4]!)),
        zone: () =>
          (zone.shape = surface((['box', 'mesh', 'container'] as const)[pick % 3]!, true)),
        mask: () => [body, floor].forEach((each) => each.setCollisionCallbackEnabled(pick % 2 > 0)),
        motion: () => body.setMotionType(pick % 3),
        scale: () => (slow.scale = [0, 0.1, 1, 2][pick % 4]!),
        instances: () => {
          if (thin.mesh.thinInstanceCount > 1) thin.mesh.thinInstanceCount--;
          else thin.mesh.thinInstanceAdd(babylon.Matrix.Translation(place.x, place.y, 1));
          thin.body.updateBodyInstances();
        },
        subscribe,
      })[action]();
    };
    const partAll = () => {
      slow.scale = 1;
      thin.body.dispose();
      for (const [i, body] of bodies.entries()) {
        if (!body.isDisposed) physics.teleport(body, { position: vec(i * 5, 50) });
      }
    };

    let tick = 0;
    const script = moves.map((move) => ({ ...move, at: (tick += move.ticks) }));
    loop.tick$.subscribe(({ index }) => {
      for (const move of script) if (move.at === index) act(move.action, move.pick);
      if (index === tick + 1) partAll();
    });
    clock.run({ fps, duration: (tick + 8) * STEP });
    scene.getEngine().dispose();
    return logs;
  }

  it('gives each start exactly one end, whatever a game does', async () => {
    await fc.assert(
      fc.asyncProperty(games, async (game) => {
        const logs = await play(game, 60);
        expect(logs[0]!.size).toBeGreaterThan(0);
        for (const events of logs.flatMap((log) => [...log.values()])) {
          expect(events).toMatch(/^(start (stay )*end )+$|^(enter exit )+$/);
        }
      }),
      { seed: 18, numRuns: 20, endOnFailure: true },
    );
  });

  it('gives the same events at 30, 60 and 144 fps', async () => {
    const [game] = fc.sample(games, { seed: 18, numRuns: 1 });
    const normal = await play(game!, 60);
    expect(await play(game!, 30)).toEqual(normal);
    expect(await play(game!, 144)).toEqual(normal);
  });
});
