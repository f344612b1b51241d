import { EMPTY, map, of, Subject, throwError } from 'rxjs';
import {
  createKillCam,
  defineSimulation,
  type Entity,
  inputLayout,
  simulate,
} from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { playground } from '../../net/client/playground';
import { startMatch } from '../../net/match-rig';
import { startPeers } from '../../net/peer-rig';
import { isCollected, record, startLoop } from '../../support/loops';

const at = (x: number, teleports = 0): Entity[] => [
  { id: 'a', teleports, pose: { position: { x, y: 0, z: 0 } } },
];
const xOf = ([entity]: readonly Entity[]) => entity!.pose.position.x;

/** A kill-cam on frames of 10 ms, in which an entity's x is the frame's number. */
function start(duration?: number) {
  const { loop, clock, tick } = startLoop();
  let x = 0;
  const frame$ = loop.real.frame$.pipe(map(() => at(++x)));
  const killCam = createKillCam(loop.real, frame$, duration ? { duration } : {});
  return { loop, clock, tick, killCam };
}

describe('createKillCam', () => {
  it.each([
    [{}, [15, 16, 17, 18, 19, 20]],
    [{ duration: 20 }, [18, 19, 20]],
    [{ duration: 20, speed: 0.5 }, [18, 18.5, 19, 19.5, 20]],
    [{ speed: 2 }, [15, 17, 19, 20]],
    [{ duration: 25, speed: -1 }, [20, 19, 18, 17.5]],
  ])('plays %o once, and completes', (options, expected) => {
    const { tick, killCam } = start(50);
    tick(20);
    const played = record(killCam.play(options).pipe(map(xOf)));
    tick(20);
    expect(played).toMatchObject({ values: expected, completed: true });
  });

  it('records on during a playback, and plays in a pause', () => {
    const { loop, tick, killCam } = start(20);
    tick(5);
    const first = record(killCam.play({ speed: 0.25 }).pipe(map(xOf)));
    loop.pause();
    tick(5);
    const second = record(killCam.play().pipe(map(xOf)));
    tick(5);
    expect(first.values).toEqual([3, 3.25, 3.5, 3.75, 4, 4.25, 4.5, 4.75, 5]);
    expect(second.values).toEqual([8, 9, 10]);
  });

  it('keeps the other values of a frame, and blends no teleport', () => {
    const { loop, tick } = startLoop();
    const frames = [0, 1, 2].map((n) => ({ entities: at(10 * n, n >> 1), health: 3 - n }));
    const frame$ = new Subject<(typeof frames)[number]>();
    const killCam = createKillCam(loop, frame$);
    for (const frame of frames) {
      frame$.next(frame);
      tick();
    }
    const played = record(killCam.play({ speed: 0.5 }));
    tick(9);
    expect(played.values.map(({ entities }) => xOf(entities))).toEqual([0, 5, 10, 10, 20]);
    expect(played.pluck('health')).toEqual([3, 3, 2, 2, 1]);
  });

  it.each([0, 0.1, 10])('keeps few frames, when they last %d ms', async (delta) => {
    const { loop, clock } = startLoop();
    const refs: WeakRef<object>[] = [];
    const frame$ = loop.frame$.pipe(
      map(() => {
        const frame = at(0);
        refs.push(new WeakRef(frame));
        return frame;
      }),
    );
    const killCam = createKillCam(loop, frame$, { duration: 100 });
    for (let i = 0; i < 2000; i++) clock.advance(delta);
    expect(await isCollected(refs[5]!)).toBe(true);
    expect(refs.filter((ref) => ref.deref()).length).toBeLessThanOrEqual(100 / 4 + 3);
    killCam.dispose();
    expect(await isCollected(refs.at(-1)!)).toBe(true);
  });

  it.each(['killCam', 'loop'] as const)(
    'ends its playbacks with the disposal of the %s',
    (name) => {
      const { loop, tick } = startLoop();
      const frame$ = new Subject<Entity[]>();
      const killCam = createKillCam(loop, frame$);
      frame$.next(at(1));
      tick();
      const played = record(killCam.play());
      ({ killCam, loop })[name].dispose();
      expect([played.completed, frame$.observed]).toEqual([true, false]);
      expect(record(killCam.play())).toMatchObject({ values: [], completed: true });
    },
  );

  it('has nothing to play at first, and passes on the error of a source that gave nothing', () => {
    const { loop } = startLoop();
    expect(record(createKillCam(loop, EMPTY).play()).completed).toBe(true);
    const failing = throwError(() => 'no entities');
    expect(record(createKillCam(loop, failing).play()).error).toBe('no entities');
  });

  it('refuses bad arguments', () => {
    const { loop, killCam } = start(50);
    expect(() => createKillCam(loop, [] as never)).toThrow(/^createKillCam: frame\$ must be/);
    expect(() => createKillCam(loop, EMPTY, { duration: Infinity })).toThrow(/duration must be/);
    expect(() => createKillCam(loop, EMPTY, { last: 1 } as never)).toThrow(/last/);
    const { error } = record(createKillCam(loop, of(7) as never).play());
    expect(String(error)).toMatch(/createKillCam: each frame must be an array of entities/);
    expect(() => killCam.play({ speed: 0 })).toThrow(/^killCam.play: speed must be/);
    expect(() => killCam.play({ duration: 51 })).toThrow(/at most the 50 that are kept, got 51/);
  });

  it('plays the end of a match that is over', () => {
    const { loop, tick } = startLoop({ hz: 100 });
    const game = defineSimulation({
      id: 'walk',
      version: 1,
      hz: 100,
      seats: 1,
      input: inputLayout({}),
      create: () => 0,
      step: (x) => x + 1,
      entities: (x) => at(x),
    });
    const match = simulate(game, { loop });
    const drawn = record(match.entities$);
    const killCam = createKillCam(loop.real, match.entities$, { duration: 30 });
    tick(10);
    match.dispose();
    tick(50);
    const played = record(killCam.play());
    tick(10);
    expect(played.values).toEqual(drawn.values.slice(-4));
  });

  it.each([30, 60, 144])('plays what a client drew, at %d fps', (fps) => {
    const { join, run } = startMatch(playground());
    const { loop, match, frames } = join({ fps });
    const killCam = createKillCam(loop.real, match.entities$);
    run(3000);
    const ballX = (frame: readonly Entity[]) => xOf(frame.filter(({ id }) => id === 'ball'));
    const seen = frames.slice(-fps - 1).map(ballX);
    const played = record(killCam.play({ duration: 1000 }).pipe(map(ballX)));
    run(1500);
    expect(played.values.slice(0, fps + 1)).toEqual(seen.map((x) => expect.closeTo(x, 6)));
  });

  it('plays what a rollback peer drew', () => {
    const { host, join, run } = startPeers(playground());
    join();
    const drawn = record(host.match.entities$);
    const killCam = createKillCam(host.loop.real, host.match.entities$);
    run(3000);
    const last = drawn.values.at(-1);
    const played = record(killCam.play({ duration: 500, speed: 0.5 }));
    run(1500);
    expect(played.values.length).toBeGreaterThanOrEqual(61);
    expect(played.values.at(-1)).toEqual(last);
  });
});
