import { interval, last, map, takeUntil } from 'rxjs';
import {
  createLoop,
  createRewind,
  createZones,
  type Loop,
  slowMotion,
  type ZoneOptions,
} from 'tickstream';
import { createRecorder, listSlots } from 'tickstream/devtools';
import { axisAngle, lerp } from 'tickstream/math';
import {
  checkFrameRates,
  checkOrder,
  manualClock,
  marbles,
  playRecording,
} from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { isCollected, record, startLoop } from '../../support/loops';

const point = (x = 0, y = 0, z = 0) => ({ x, y, z });
const thingAt = (x = 0) => ({ position: point(x) });

function setUp() {
  const { loop, clock, tick } = startLoop();
  const world = loop.timeline('world');
  const zones = createZones(world);
  const sphere = (options: Partial<ZoneOptions> = {}) =>
    zones.add({ center: point(), radius: 2, scale: 0.5, ...options });
  return { loop, clock, tick, world, zones, sphere };
}

describe('the shape of a zone', () => {
  it('is a sphere, with an even edge outside it', () => {
    const { zones, sphere } = setUp();
    sphere({ center: point(1, 1, 1), edge: 2, scale: 0.25 });
    const along = [0, 2, 2.5, 3, 4, 9].map((z) => zones.scaleAt(point(1, 1, 1 + z)));
    expect(along).toEqual([0.25, 0.25, 0.4375, 0.625, 1, 1]);
  });

  it('is a box, whose edge is round at the corners', () => {
    const { zones } = setUp();
    zones.add({ center: point(), size: point(2, 4, 6), edge: 10, scale: 0 });
    const places = [
      point(1, -2, 3),
      point(2),
      point(0, -4),
      point(0, 0, 8),
      point(4, 6),
      point(11),
    ];
    for (const [i, scale] of [0, 0.1, 0.2, 0.5, 0.5, 1].entries()) {
      expect(zones.scaleAt(places[i]!)).toBeCloseTo(scale, 12);
    }
  });

  it.each([1, 3])('turns with a quaternion of length %d', (length) => {
    const { zones } = setUp();
    // This rotation turns +z towards +x.
    const { x, y, z, w } = axisAngle(point(0, 1), Math.PI / 4);
    const rotation = { x: x * length, y: y * length, z: z * length, w: w * length };
    zones.add({ center: point(), size: point(1, 1, 10), rotation, scale: 2 });
    const scales = [point(3, 0, 3), point(-3, 0, 3), point(0, 0, 4), point(4, 0, 4)];
    expect(scales.map((each) => zones.scaleAt(each))).toEqual([2, 1, 1, 1]);
  });

  it('multiplies where zones overlap', () => {
    const { zones, sphere } = setUp();
    sphere();
    sphere({ center: point(3), scale: 3 });
    expect([-1, 1.5, 4].map((x) => zones.scaleAt(point(x)))).toEqual([0.5, 1.5, 3]);
  });

  it('follows its center, and takes a new shape', () => {
    const { zones, sphere } = setUp();
    const carrier = thingAt(0);
    const zone = sphere({ center: carrier });
    carrier.position = point(10);
    expect([0, 10, 14].map((x) => zones.scaleAt(point(x)))).toEqual([1, 0.5, 1]);
    zone.radius = 5;
    expect(zones.scaleAt(point(14))).toBe(0.5);
    zone.center = point(-20);
    expect([zone.center, zones.scaleAt(point(14))]).toEqual([point(-20), 1]);
  });
});

describe('zones.timeOf', () => {
  it('runs at the speed of the place where a tick finds the thing', () => {
    marbles(
      `
      ticks         --t-t-t-t-t-t-t-t
      output delta  --4-4-2-2-2-2-2-4
      `,
      ({ loop, output }) => {
        const zones = createZones(loop);
        zones.add({ center: point(12), radius: 4, scale: 0.5 });
        const runner = thingAt(0);
        const tick$ = zones.timeOf(runner).tick$;
        tick$.subscribe(({ delta }) => (runner.position.x += delta));
        output('delta', tick$, ({ delta }) => delta);
      },
      { step: 4 },
    );
  });

  it.each(['a', 'z'])(
    "follows a zone's scale, pause, effects and end at once, under %s",
    (name) => {
      const { world, zones, sphere, tick } = setUp();
      const time = zones.timeOf(thingAt(), world.timeline(name.repeat(3)));
      const ticks = record(time.tick$);
      const rates = record(time.rate$);
      const zone = sphere();
      tick();
      zone.scale = 2;
      tick();
      zone.pause();
      tick();
      zone.resume();
      zone.warp(slowMotion({ scale: 0.1, duration: 20 })).subscribe();
      tick(3);
      zone.dispose();
      tick();
      expect(ticks.pluck('delta')).toEqual([5, 20, 0, 2, 2, 20, 10]);
      expect(rates.values).toEqual([1, 0.5, 2, 0, 0.2, 2, 1]);
    },
  );

  it('keeps the field as it was for the whole of a tick', () => {
    const { world, zones, sphere, tick } = setUp();
    const seen: number[] = [];
    let zone: ReturnType<typeof sphere>;
    const changes = [() => (zone = sphere()), () => (zone.scale = 0), () => zone.dispose()];
    world.tick$.subscribe(({ index }) => {
      changes[index]?.();
      seen.push(zones.scaleAt(point()));
    });
    tick(4);
    expect(seen).toEqual([1, 0.5, 0, 1]);
  });

  it('multiplies with its parent and with its own effects, and counts a zone once', () => {
    const { world, zones, sphere, tick } = setUp();
    const zone = sphere();
    const enemies = world.timeline('enemies');
    enemies.scale = 0.5;
    const guard = zones.timeOf(thingAt(), enemies);
    guard.scale = 0.5;
    const sword = zones.timeOf(thingAt(), guard.timeline('arm'));
    const mote = zones.timeOf(thingAt(), zone);
    tick();
    expect([guard.time, sword.time, mote.time]).toEqual([1.25, 1.25, 5]);
    expect([guard.rate, sword.rate, mote.rate]).toEqual([0.125, 0.125, 0.5]);
  });

  it('leaves out the things that a zone excepts', () => {
    const { zones, sphere, tick } = setUp();
    const [hero, other] = [thingAt(), thingAt()];
    sphere({ center: hero, except: [hero] });
    sphere({ scale: 0.2 });
    const times = [zones.timeOf(hero), zones.timeOf(other)];
    tick();
    expect(times.map(({ time }) => time)).toEqual([2, 1]);
  });

  it('runs timers and frames on that time', () => {
    const { loop, zones, sphere, tick } = setUp();
    sphere({ scale: 0.25 });
    const time = zones.timeOf(thingAt());
    const fired = record(interval(10, time.scheduler).pipe(map(() => loop.time)));
    const frames = record(time.frame$);
    tick(8);
    expect([fired.values, frames.values.at(-1)!.delta]).toEqual([[40, 80], 2.5]);
  });

  it('brings a thing to a full stop at a zone of scale 0, and lets it go on afterwards', () => {
    const { zones, sphere, tick } = setUp();
    const zone = sphere({ edge: 1, scale: 0 });
    const thing = thingAt(-5);
    const time = zones.timeOf(thing);
    time.tick$.subscribe(({ deltaSeconds }) => (thing.position.x += 10 * deltaSeconds));
    tick(100);
    expect(time.rate).toBe(0);
    expect(thing.position.x).toBeCloseTo(-2, 2);
    zone.dispose();
    tick(10);
    expect(thing.position.x).toBeCloseTo(-1, 2);
  });

  it('gives one timeline for one thing', () => {
    const { world, zones } = setUp();
    const thing = { name: 'guard', ...thingAt() };
    const enemies = world.timeline('enemies');
    const time = zones.timeOf(thing, enemies);
    expect(zones.timeOf(thing)).toBe(time);
    expect(zones.timeOf({ transformNode: thing }, enemies)).toBe(time);
    expect(() => zones.timeOf(thing, world)).toThrow(
      '"guard" has its time under "enemies" already',
    );
    time.dispose();
    expect(zones.timeOf(thing)).not.toBe(time);
  });

  it('shows hundreds of things as one child, and adds no slot', () => {
    const { loop, world, zones, sphere, tick } = setUp();
    sphere();
    sphere();
    const times = Array.from({ length: 500 }, (_, x) => zones.timeOf(thingAt(x)));
    tick();
    expect(world.children.map(({ name, children }) => [name, children.length])).toEqual([
      ['zone', 0],
      ['zone 2', 0],
      ['local time', 0],
    ]);
    expect([times[0]!.time, times[499]!.time, listSlots(loop)]).toEqual([2.5, 10, []]);
  });

  it('plays the same at any frame rate and in any order', () => {
    const game = (loop: Loop) => {
      const zones = createZones(loop.timeline('world'));
      const things = [thingAt(-3), thingAt(-1), thingAt(-6)];
      const zone = zones.add({ center: things[0]!, radius: 1, edge: 2, scale: 0.3 });
      for (const [i, thing] of things.entries()) {
        zones.timeOf(thing).tick$.subscribe(({ deltaSeconds }) => {
          thing.position.x += (2 + i) * deltaSeconds * zones.scaleAt(point());
        });
      }
      interval(400, loop.scheduler).subscribe(() => {
        zone.warp(slowMotion({ scale: 0, duration: 100 })).subscribe();
      });
      return loop
        .ticks({ phase: 'post' })
        .pipe(map(() => things.map(({ position }) => position.x)));
    };
    expect(checkFrameRates(game, { duration: 3000 }).count).toBeGreaterThan(170);
    checkOrder(game, { duration: 3000 });
  });
});

it('plays a recording in which the page changes a zone and the time of a thing', () => {
  const build = (loop: Loop) => {
    const zones = createZones(loop);
    const zone = zones.add({ center: point(), radius: 1, edge: 400, scale: 0.5 });
    const thing = thingAt();
    const time = zones.timeOf(thing);
    const rewind = createRewind(time, { duration: 50, while: () => loop.tickIndex % 20 > 15 });
    const x$ = time.tick$.pipe(
      rewind.scan((x, { delta }) => x + delta, 0, lerp),
      map((x) => (thing.position.x = x)),
    );
    return { zone, time, x$ };
  };
  const clock = manualClock();
  const loop = createLoop({ clock, hz: 60 });
  const recorder = createRecorder(loop);
  const { zone, time, x$ } = build(loop);
  const { values } = record(x$);
  loop.start();
  for (const change of [() => zone.pause(), () => (time.scale = 2), () => zone.resume()]) {
    clock.run({ fps: 144, duration: 300 });
    change();
  }
  clock.run({ fps: 30, duration: 300 });
  expect(values.length).toBeGreaterThan(70);
  expect(playRecording(recorder.save(), (played) => build(played).x$)).toEqual(values);
});

describe('the end of zones and things', () => {
  it('disposes a timeline and a zone with their thing, and lets the thing go', async () => {
    const { zones, sphere, tick } = setUp();
    const ref = (() => {
      let disposals = 0;
      const dispose = () => disposals++;
      const thing = { ...thingAt(), dispose };
      const ends = [zones.timeOf(thing), sphere({ center: thing })].map((each) =>
        record(each.disposed$),
      );
      tick();
      thing.dispose();
      expect([ends.map(({ completed }) => completed), disposals]).toEqual([[true, true], 1]);
      return new WeakRef(thing);
    })();
    tick();
    expect(zones.scaleAt(point())).toBe(1);
    expect(await isCollected(ref)).toBe(true);
  });

  it.each(['zones', 'world'] as const)(
    'ends everything with the %s, and cancels first',
    (owner) => {
      const rig = setUp();
      const zone = rig.sphere();
      const time = rig.zones.timeOf(thingAt());
      const nested = rig.zones.timeOf(thingAt(), time);
      const guarded = record(zone.tick$.pipe(last(), takeUntil(nested.disposed$)));
      rig.tick();
      rig[owner].dispose();
      expect([guarded.values, guarded.completed, rig.world.children]).toEqual([[], true, []]);
      for (const late of [rig.sphere(), rig.zones.timeOf(thingAt())]) {
        expect(record(late.disposed$).completed).toBe(true);
      }
      expect([rig.zones.scaleAt(point()), rig.world.children]).toEqual([1, []]);
    },
  );

  it('ends only the timeline or zone whose place has become invalid', () => {
    const { zones, sphere, tick } = setUp();
    const lost = { name: 'drone', ...thingAt() };
    const streams = [zones.timeOf(lost), sphere({ center: lost }), zones.timeOf(thingAt())];
    const [time, zone, other] = streams.map(({ tick$ }) => record(tick$));
    lost.position.x = NaN;
    tick(2);
    expect(String(time!.error)).toContain('drone #1: position.x must be a finite number, got NaN');
    expect(String(zone!.error)).toContain("zone: center's position.x must be a finite number");
    expect(other!.pluck('delta')).toEqual([10, 10]);
  });
});

it('refuses bad arguments to zones', () => {
  const { loop, zones, sphere } = setUp();
  const add = (options: object) => () => sphere(options);
  expect(add({ radius: undefined })).toThrow(
    'zones.add: a zone needs either a radius or a size, got neither',
  );
  expect(add({ size: point(1, 1, 1) })).toThrow('got both');
  expect(add({ radius: -1 })).toThrow(
    'zones.add: radius must be a finite number from 0 up, got -1',
  );
  expect(add({ radius: undefined, size: point(1, -1, 1) })).toThrow('size.y must be');
  expect(add({ center: [0, 0, 0] })).toThrow('zones.add: center must be an object, got an array');
  expect(add({ center: { x: 0, y: 0 } })).toThrow('center.z must be a finite number');
  expect(add({ rotation: point(0, 1) })).toThrow('rotation.w must be a finite number');
  expect(add({ scale: NaN })).toThrow('zones.add: scale must be');
  expect(add({ except: [{}] })).toThrow('except[0] must be a point, or an object with a position');
  expect(add({ softness: 1 })).toThrow('zones.add: unknown option "softness"');
  expect(() => (sphere().edge = -1)).toThrow('zone: edge must be');
  expect(() => zones.timeOf({} as never)).toThrow('zones.timeOf: thing must be');
  expect(() => zones.timeOf(thingAt(), loop.real)).toThrow('"real" is not below "world"');
  expect(() => createZones({} as never)).toThrow('createZones: time must be a loop or a timeline');
});
