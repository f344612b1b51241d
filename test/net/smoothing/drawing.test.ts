import { map } from 'rxjs';
import { createLoop } from 'tickstream';
import { host, predict, type RoomSettings } from 'tickstream/net';
import { defineSimulation, type Entity, field, inputLayout } from 'tickstream/sim';
import { formatReplay, parseReplay, simulate, verifyReplay } from 'tickstream/sim';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { record } from '../../support/loops';
import { right, startRoom } from '../room-rig';

const TICK_MS = 1000 / 60;
const LATENCY_MS = 75;
const TCP = { latency: LATENCY_MS, reliable: true, loss: 0.01 };

interface Scene {
  tick: number;
  /** Whether the player holds their button. */
  isHeld: boolean;
  /** The ticks in which they have held it. */
  heldTicks: number;
  isHidden?: true;
  hits: number[];
}

const at = (x: number, rest: Partial<Entity> = {}): Entity => ({
  id: 'ball',
  pose: { position: { x, y: 0, z: 0 } },
  ...rest,
});

/** A game whose entities follow a script. In each tick the player's ray notes where it met one. */
const script = (entities: (scene: Scene) => Entity[], view?: (scene: Scene) => Scene) =>
  defineSimulation({
    id: 'script',
    version: 1,
    hz: 60,
    seats: 1,
    input: inputLayout({ hold: field.held() }),
    create: (): Scene => ({ tick: 0, isHeld: false, heldTicks: 0, hits: [] }),
    step(scene, seats, { tick, raycast }): Scene {
      const isHeld = seats[0]!.input.hold;
      const ray = { origin: { x: -9, y: 0, z: 0 }, direction: { x: 1, y: 0, z: 0 }, seat: 0 };
      const x = raycast(ray)?.entity.pose.position.x;
      const hits = x === undefined || scene.hits.includes(x) ? scene.hits : [...scene.hits, x];
      return { tick, isHeld, heldTicks: scene.heldTicks + Number(isHeld), hits };
    },
    entities,
    ...(view && { view }),
  });

interface Options extends RoomSettings {
  link?: Conditions;
  holds?: (now: number) => boolean;
}

function play(game: ReturnType<typeof script>, fps: number, options: Options = {}) {
  const { link = { latency: LATENCY_MS }, holds = () => false, ...settings } = options;
  const network = createNetwork({ seed: 1 });
  const [server, loop] = [60, fps].map((each) =>
    createLoop({ clock: network.clock(each), hz: 60 }),
  );
  const room = host(game, { loop: server!, seed: 1, ...settings });
  const route = network.route(link);
  const received: Uint8Array[] = [];
  const connection$ = route
    .to((far) => room.accept(far))
    .pipe(map((near) => (near.message$.subscribe((bytes) => received.push(bytes)), near)));
  const match = predict(game, { loop: loop!, server: connection$ });
  loop!.tick$
    .pipe(
      map(() => ({ hold: holds(network.now) })),
      match.run,
    )
    .subscribe();
  const states = record(room.state$);
  const frames = record(match.entities$.pipe(map((entities) => ({ now: network.now, entities }))));
  server!.start();
  loop!.start();

  const since = (start: number) => frames.values.filter(({ now }) => now >= start);
  const xs = (start = 0) =>
    since(start).flatMap(({ entities }) => entities.map(({ pose }) => pose.position.x));
  return {
    room,
    route,
    received,
    since,
    xs,
    run: (duration: number) => network.run(duration),
    hits: () => states.values.at(-1)!.current.hits,
    places: () => [...new Set(xs())],
    /** For an entity whose x is the room's time: each frame's speed, and the last one's delay. */
    speeds: (start: number) =>
      xs(start)
        .map((x, i, all) => ((x - all[i - 1]!) * fps) / 1000)
        .slice(1),
    delay: () => frames.values.at(-1)!.now - LATENCY_MS - xs().at(-1)!,
  };
}

describe.each([30, 60, 144])('at %i fps', (fps) => {
  describe('an entity that changes owner', () => {
    const ball = script(({ tick, isHeld }) => [at(tick * TICK_MS, { owner: isHeld ? 0 : 1 })]);

    it.each([
      ['for a second', (now: number) => now > 2000 && now < 3000],
      ['for less than a round trip', (now: number) => now > 2000 && now < 2060],
      ['again and again', (now: number) => now > 2000 && now < 3500 && now % 700 < 100],
    ])('%s is drawn once, and neither jumps nor goes back', (_, holds) => {
      const { run, since, speeds, delay } = play(ball, fps, { holds });
      run(5500);
      expect(new Set(since(1500).map(({ entities }) => entities.length))).toEqual(new Set([1]));
      expect(Math.min(...speeds(1500))).toBeGreaterThan(0.25);
      expect(Math.max(...speeds(1500))).toBeLessThan(3);
      expect(delay()).toBeGreaterThan(80);
    });

    it('is drawn from the prediction while the player has it', () => {
      const { run, delay } = play(ball, fps, { holds: (now) => now > 2000 });
      run(2300);
      expect(delay()).toBeLessThan(-2 * LATENCY_MS + TICK_MS);
    });

    it('is drawn once when the room gives it and takes it away unannounced', () => {
      const game = defineSimulation({
        ...ball,
        step: (scene: Scene, _, { tick }): Scene => ({ ...scene, tick }),
        view: (scene: Scene) => ({ ...scene, isHeld: scene.tick > 100 && scene.tick < 130 }),
      });
      const { run, since, speeds } = play(game, fps);
      run(4000);
      expect(new Set(since(1500).map(({ entities }) => entities.length))).toEqual(new Set([1]));
      expect(Math.min(...speeds(1500))).toBeGreaterThan(0.25);
    });

    it('does not come back from the snapshots once the player has used it up', () => {
      const game = script(({ heldTicks }) =>
        heldTicks > 4 ? [] : [at(0, { owner: heldTicks ? 0 : undefined })],
      );
      const { run, since } = play(game, fps, { holds: (now) => now > 2000 });
      run(3000);
      const counts = since(1500).map(({ entities }) => entities.length);
      expect(counts.join('')).toMatch(/^1+0+$/);
    });

    it('does not slide when it teleports as it changes hands', () => {
      const game = script(({ isHeld, heldTicks }) => [
        isHeld
          ? at(1, { owner: 0, teleports: 1 })
          : at(heldTicks && 2, { teleports: heldTicks && 2 }),
      ]);
      const { run, xs } = play(game, fps, { holds: (now) => now > 2000 && now < 3000 });
      run(4500);
      expect(xs().filter((x, i, all) => x !== all[i - 1])).toEqual([0, 1, 2]);
    });
  });

  describe('a respawn', () => {
    const shape = { radius: 1 };
    const marked = script(({ tick }) => [
      tick < 121 ? at(0, { shape }) : at(90, { shape, teleports: 1 }),
    ]);
    const awayAt = (away: number, { tick }: Scene) =>
      tick === away ? [] : [at(tick < away ? 0 : 90, { shape })];

    it.each([
      ['a mark', marked],
      ['a tick away', script((scene) => awayAt(121, scene))],
      [
        'a tick away just before a snapshot',
        script(
          (scene) => awayAt(122, scene),
          (scene) => scene,
        ),
      ],
    ])('with %s is neither drawn nor hit on the way, also in a stall', (_, game) => {
      const { run, route, places, hits, room } = play(game, fps, { record: true });
      run(2060);
      route.set({ partitioned: true });
      run(250);
      route.set({ partitioned: false });
      run(1000);
      expect([places(), hits()]).toEqual([
        [0, 90],
        [0, 90],
      ]);
      expect(
        verifyReplay(game, parseReplay(game, formatReplay(room.replay()))).mismatch,
      ).toBeUndefined();
    });

    it('with a tick away is not hit on the way by a player who aims in every tick', () => {
      const game = script((scene) => awayAt(121, scene));
      const { run, hits, room } = play(game, fps, { record: true });
      run(3000);
      expect(hits()).toEqual([0, 90]);
      expect(verifyReplay(game, room.replay()).mismatch).toBeUndefined();
    });

    it('with a tick away is not missed when the next snapshots are lost', () => {
      const { run, route, places } = play(
        script((scene) => awayAt(121, scene)),
        fps,
      );
      run(2010);
      route.set({ loss: 1 });
      run(60);
      route.set({ loss: 0 });
      run(1000);
      expect(places()).toEqual([0, 90]);
    });

    // Snapshots are of the ticks 120 and 123.
    it.each([
      [121, 121],
      [121, 122],
      [122, 122],
      [122, 123],
    ])(
      "with a tick away from the seat's view alone is not missed: %i, jump in %i",
      (away, jump) => {
        const game = script(
          ({ tick, isHidden }) => (isHidden ? [] : [at(tick < jump ? 0 : 90)]),
          (scene) => (scene.tick === away ? { ...scene, isHidden: true } : scene),
        );
        const { run, places } = play(game, fps);
        run(3000);
        expect(places()).toEqual([0, 90]);
      },
    );

    it('of the player is not eased, though it is short and was not predicted', () => {
      // The client's rules never move it, so it hears of the teleport from a snapshot.
      const game = defineSimulation({
        ...script(({ heldTicks }) => [at(heldTicks, { owner: 0, teleports: heldTicks })]),
        step: (scene: Scene, _, { tick }): Scene => ({ ...scene, tick }),
        view: (scene: Scene) => ({ ...scene, heldTicks: Number(scene.tick > 120) }),
      });
      const { run, places } = play(game, fps);
      run(3000);
      expect(places()).toEqual([0, 1]);
    });

    it('with a mark does not slide offline', () => {
      const network = createNetwork();
      const loop = createLoop({ clock: network.clock(fps * 1.01), hz: 60 });
      const drawn = record(simulate(marked, { loop }).entities$);
      loop.start();
      network.run(2500);
      expect(new Set(drawn.values.map(([ball]) => ball!.pose.position.x))).toEqual(
        new Set([0, 90]),
      );
    });
  });

  describe('the delay', () => {
    const clock = script(({ tick }) => [at(tick * TICK_MS)]);
    const isUneven = (speed: number) => Math.abs(speed - 1) > 0.25;

    it('is at most 110 ms on a clean link', () => {
      const { run, delay, speeds } = play(clock, fps, { link: { ...TCP, loss: 0 } });
      run(4000);
      expect(delay()).toBeLessThanOrEqual(110);
      expect(speeds(1000).filter(isUneven)).toEqual([]);
    });

    it('outlasts the stalls of TCP', () => {
      const { run, speeds, delay } = play(clock, fps, { link: TCP });
      run(60_000);
      const all = speeds(1000);
      expect(all.filter(isUneven).length / all.length).toBeLessThanOrEqual(0.003);
      expect(delay()).toBeLessThan(250);
    });

    it.each([
      [{ snapshotRate: 6 }, 167, 250],
      [{ snapshotRate: 4, maxDelay: 1000 }, 450, 520],
      [{ snapshotRate: 6, maxDelay: 150 }, 90, 150],
    ])('follows a low snapshot rate, within maxDelay: %o', (settings, least, most) => {
      const { run, delay, speeds } = play(clock, fps, settings);
      run(7000);
      expect(delay()).toBeGreaterThan(least);
      expect(delay()).toBeLessThan(most);
      expect(speeds(3000).filter(isUneven)).toEqual([]);
    });

    it('grows when a narrow link makes the room skip snapshots', () => {
      const bulky = defineSimulation({
        ...clock,
        step: (scene: Scene, _, { tick }): Scene => ({
          ...scene,
          tick,
          hits: Array.from({ length: 100 }, (_, i) => Math.sin(tick + i / 101)),
        }),
      });
      const link = { ...TCP, loss: 0, bandwidth: 7000 };
      const { run, speeds, delay } = play(bulky, fps, { link });
      run(12_000);
      expect(delay()).toBeGreaterThan(200);
      expect(speeds(6000).filter(isUneven)).toEqual([]);
    });

    it('lets shots hit what was drawn at a low snapshot rate', () => {
      const { run, join, player } = startRoom({ snapshotRate: 7 });
      const me = join({ latency: LATENCY_MS }, { fps });
      run(500);
      join().input = right;
      run(2500);
      for (let shot = 0; shot < 10; shot++) {
        me.target = 1;
        run(110);
      }
      run(1000);
      expect([me.shots, player(0)!.hits]).toEqual([10, 10]);
    });

    it('lets shots hit what was drawn on a link that keeps stalling', () => {
      const { run, join, player } = startRoom();
      const me = join({ ...TCP, loss: 0.02 }, { fps });
      run(500);
      const other = join();
      other.input = right;
      // A stick that moves in every frame keeps messages flowing, as in real play.
      me.loop.tick$.subscribe(({ index }) => (me.input = { ...me.input, aim: index / 100 }));
      run(8000);
      for (let shot = 0; shot < 40; shot++) {
        other.input = { ...right, move: { x: shot % 8 < 4 ? -1 : 1, y: 0 } };
        me.target = 1;
        run(250);
      }
      run(1000);
      expect(me.shots).toBeGreaterThan(30);
      expect(player(0)!.hits).toBe(me.shots);
    });
  });
});

it('takes a view only for snapshots while nothing in it jumps or leaves', () => {
  const viewed: number[] = [];
  const game = script(
    ({ tick }) => [at(tick)],
    (scene) => (viewed.push(scene.tick), scene),
  );
  play(game, 60).run(2000);
  expect(viewed.filter((tick) => tick >= 60 && tick < 70)).toEqual([60, 63, 66, 69]);
});

it('sends the same bytes whether or not an entity that the view hides is away', () => {
  const receivedWith = (away: number) => {
    const game = script(
      ({ tick, isHidden }) => (isHidden || tick === away ? [] : [at(0, { id: 'spy' })]),
      (scene) => (scene.tick > 60 && scene.tick < 150 ? { ...scene, isHidden: true } : scene),
    );
    const { run, received } = play(game, 60);
    run(3000);
    // The welcome holds a random token.
    return received.slice(1);
  };
  const quiet = receivedWith(-1);
  expect(receivedWith(121)).toEqual(quiet);
  expect(receivedWith(31)).not.toEqual(quiet);
});

it('takes at most 600 bytes a second from an idle player', () => {
  const network = createNetwork();
  const game = defineSimulation({ ...script(() => []), step: (scene: Scene) => scene });
  const [server, loop] = [0, 1].map(() => createLoop({ clock: network.clock(), hz: 60 }));
  const room = host(game, { loop: server! });
  let bytes = 0;
  const connection$ = network.route({ ...TCP, loss: 0 }).to((far) => {
    room.accept(far);
    far.message$.subscribe(({ length }) => (bytes += length));
  });
  const match = predict(game, { loop: loop!, server: connection$ });
  const states = record(
    loop!.tick$.pipe(
      map(() => ({ hold: false })),
      match.run,
    ),
  );
  server!.start();
  loop!.start();
  network.run(5000);
  expect(states.values.length).toBeGreaterThan(200);
  expect(bytes / 5).toBeLessThanOrEqual(600);
});
