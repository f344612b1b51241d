import fc from 'fast-check';
import { axisAngle } from 'tickstream/math';
import { createSnapshotBuffer, type SnapshotBufferOptions } from 'tickstream/net';
import type { Entity } from 'tickstream/sim';
import { describe, expect, expectTypeOf, it } from 'vitest';

const UP = { x: 0, y: 1, z: 0 };
const at = (id: string, x: number, turn = 0): Entity => ({
  id,
  pose: { position: { x, y: 0, z: 0 }, rotation: axisAngle(UP, turn) },
});

interface Script extends Partial<SnapshotBufferOptions> {
  /** When the snapshot of that time arrives. */
  arrival?: (time: number) => number;
  others?: (time: number) => Entity[];
}

interface Drawn {
  now: number;
  shown: number;
  extrapolating: boolean;
  find: (id: string) => Entity | undefined;
}

/**
 * Frames and ticks of 10 ms, and a snapshot every 50. The x of the entity "clock" is the sender's
 * time, so each frame tells which moment it drew.
 */
function watch(duration: number, script: Script = {}) {
  const { arrival = (time) => time, others = () => [], ...options } = script;
  const buffer = createSnapshotBuffer({ hz: 100, delay: 100, ...options });
  const sent = Array.from({ length: duration / 50 + 1 }, (_, index) => index * 50);
  const frames: Drawn[] = [];
  for (let now = 0; now <= duration; now += 10) {
    for (const time of sent.filter((time) => arrival(time) === now)) {
      buffer.add(time / 10, [...others(time), at('clock', time)]);
    }
    const entities = buffer.advance(10);
    const find = (id: string) => entities.find((entity) => entity.id === id);
    const shown = find('clock')?.pose.position.x ?? 0;
    if (now) frames.push({ now, shown, find, extrapolating: buffer.extrapolating });
  }
  return {
    frames,
    frame: (now: number) => frames[now / 10 - 1]!,
    from: (now: number) => frames.slice(now / 10 - 1),
    /** How far each frame from then on moved. */
    steps: (now: number) =>
      frames.slice(now / 10).map((each, i) => each.shown - frames[now / 10 - 1 + i]!.shown),
  };
}

/** Alpha is rounded, so a time is right to a fraction of a millisecond. */
const near = (time: number) => expect.closeTo(time, 0);

describe('createSnapshotBuffer', () => {
  it('draws nothing before the first snapshot, then holds it until its time', () => {
    const { frame } = watch(300, { arrival: (time) => time + 100 });
    expect(frame(90).find('clock')).toBeUndefined();
    for (const now of [100, 200]) expect(frame(now).find('clock')).toEqual(at('clock', 0));
    expect(frame(210).shown).toEqual(near(10));
  });

  it.each([
    [{ delay: 100 }, 100],
    [{ delay: 250 }, 250],
    [{ delay: 3000 }, 3000],
  ])('draws behind the arrivals: %o', (options, delay) => {
    for (const { now, shown, extrapolating } of watch(3500, options).from(delay)) {
      expect([shown, extrapolating]).toEqual([near(now - delay), false]);
    }
  });

  it('blends a rotation the short way, and leaves data as it was', () => {
    const others = (time: number) => [{ ...at('top', 0, time ? -3 : 3), data: time }];
    const { pose, data } = watch(150, { others }).frame(120).find('top')!;
    const turn = 2 * Math.atan2(pose.rotation!.y, pose.rotation!.w);
    expect(turn).toBeCloseTo(3 + 0.4 * (2 * Math.PI - 6), 3);
    expect(data).toBe(0);
  });

  it('shows an entity from its first snapshot until the first without it', () => {
    const others = (time: number) => (time >= 200 && time < 400 ? [at('shell', 2 * time)] : []);
    const { frames, frame } = watch(700, { others });
    const alive = frames.filter(({ find }) => find('shell')).map(({ now }) => now - 100);
    expect([alive[0], alive.at(-1), alive.length]).toEqual([200, 390, 20]);
    expect(frame(320).find('shell')!.pose.position.x).toEqual(near(440));
    expect(frame(480).find('shell')!.pose.position.x).toBe(700);
    for (const { now, shown } of frames.slice(10)) expect(shown).toEqual(near(now - 100));
  });

  it('neither blends nor extrapolates across a teleport', () => {
    const others = (time: number) => [
      time < 500 ? at('ghost', 0) : { ...at('ghost', 90), teleports: 1 },
    ];
    const arrival = (time: number) => (time > 500 ? Infinity : time);
    const { from, frame } = watch(800, { others, arrival });
    for (const { now, find } of from(100))
      expect(find('ghost')!.pose.position.x).toBe(now < 600 ? 0 : 90);
    expect(frame(800).shown).toEqual(near(600));
  });

  it('adapts its delay to a late snapshot without a jump, and in time forgets it', () => {
    const arrival = (time: number) => (time >= 2000 && time < 2150 ? 2150 : time);
    const { frame, steps } = watch(32_000, { arrival, delay: undefined });
    const delays = [1990, 6000, 20_000, 32_000].map((now) => now - frame(now).shown);
    expect(delays.map((delay) => Math.round(delay / 10) * 10)).toEqual([90, 200, 200, 90]);
    expect(Math.min(...steps(200))).toBeGreaterThan(8.9);
    expect(Math.max(...steps(200))).toBeLessThan(11.1);
  });

  it('does not take an outage for a reason to draw later', () => {
    const arrival = (time: number) => (time > 500 && time < 2500 ? Infinity : time);
    expect(watch(6000, { arrival, delay: undefined }).frame(6000).shown).toEqual(near(5910));
  });

  it('blends across a lost snapshot', () => {
    const { from } = watch(1000, { arrival: (time) => (time === 500 ? Infinity : time) });
    for (const { now, shown, extrapolating } of from(100)) {
      expect([shown, extrapolating]).toEqual([near(now - 100), false]);
    }
  });

  it('ignores a snapshot that is repeated or overtaken', () => {
    const buffer = createSnapshotBuffer({ hz: 100, delay: 0 });
    const first = [at('a', 1)];
    buffer.add(5, first);
    buffer.add(5, [at('a', 2)]);
    buffer.add(4, [at('a', 3)]);
    expect(buffer.advance(0)).toEqual(first);
  });

  it('moves evenly, whatever the jitter', () => {
    const lateness = fc.array(fc.nat(4), { minLength: 41, maxLength: 41 });
    const property = fc.property(lateness, (late) => {
      const { steps, frames } = watch(2000, { arrival: (time) => time + 10 * late[time / 50]! });
      expect(Math.min(...steps(200))).toBeGreaterThan(8.9);
      expect(Math.max(...steps(200))).toBeLessThan(11.1);
      expect(frames.some((each) => each.extrapolating)).toBe(false);
    });
    fc.assert(property, { seed: 7, numRuns: 30 });
  });

  it.each([
    [{}, 100],
    [{ maxExtrapolation: 30 }, 30],
    [{ maxExtrapolation: 0 }, 0],
  ])('carries entities on past the last snapshot, then stops: %o', (options, reach) => {
    const arrival = (time: number) => (time > 500 ? Infinity : time);
    for (const { now, shown, extrapolating } of watch(1500, { arrival, ...options }).from(610)) {
      expect([shown, extrapolating]).toEqual([near(Math.min(now - 100, 500 + reach)), reach > 0]);
    }
  });

  it.each([500, 3000])('is back on time 100 ms after a gap of %i ms', (gap) => {
    const arrival = (time: number) => (time > 500 && time < 500 + gap ? Infinity : time);
    for (const { now, shown, extrapolating } of watch(gap + 1000, { arrival }).from(gap + 600)) {
      expect([shown, extrapolating]).toEqual([near(now - 100), false]);
    }
  });

  it('catches up with snapshots that were held up, and come all at once', () => {
    const arrival = (time: number) => (time > 500 ? Math.max(time, 1500) : time);
    const { frame, steps } = watch(5000, { arrival });
    expect(Math.min(...steps(100))).toBeGreaterThanOrEqual(0);
    expect(Math.abs(frame(5000).shown - 4900)).toBeLessThan(5);
  });

  describe.each([150, 1000])('when the sender stalls for %i ms', (stall) => {
    const script = {
      arrival: (time: number) => (time > 500 ? time + stall : time),
      others: (time: number) => (time < 500 ? [at('gone', 0)] : []),
    };

    it('takes back only what it guessed: nothing that has gone returns', () => {
      for (const { shown, find } of watch(2500, script).from(600)) {
        expect(shown).toBeGreaterThanOrEqual(500);
        expect(find('gone')).toBeUndefined();
      }
    });

    it("settles behind the sender's new time", () => {
      const { shown, extrapolating } = watch(5000, script).frame(5000);
      expect(Math.abs(shown - (4900 - stall))).toBeLessThan(5);
      expect(extrapolating).toBe(false);
    });
  });

  it.each([
    [undefined, 'options must be an object, got undefined'],
    [{ hz: 0 }, 'hz must be a positive number, got 0'],
    [{ hz: 60, delay: -1 }, 'delay must be a finite number from 0 up, got -1'],
    [{ hz: 60, maxExtrapolation: NaN }, 'maxExtrapolation must be a finite number from 0 up'],
    [{ hz: 60, lag: 1 }, 'unknown option "lag"'],
  ])('refuses the options %o', (options, message) => {
    expect(() => createSnapshotBuffer(options as never)).toThrow(
      `createSnapshotBuffer: ${message}`,
    );
  });

  it('refuses bad ticks, entities and deltas, and is none the worse', () => {
    const buffer = createSnapshotBuffer({ hz: 60 });
    const good = at('a', 1);
    expect(() => buffer.add(1.5, [])).toThrow('buffer.add: tick must be a whole number from 0 up');
    expect(() => buffer.add(9, {} as never)).toThrow('buffer.add: entities must be an array');
    for (const bad of [null, { id: 1 }, { id: 1, pose: {} }, { pose: good.pose }]) {
      expect(() => buffer.add(9, [good, bad as never])).toThrow(
        'buffer.add: entities[1] must be an object with id and pose.position',
      );
    }
    expect(() => buffer.advance(NaN)).toThrow('buffer.advance: delta must be a finite number');
    buffer.add(1, [good]);
    expect(buffer.advance(16)).toEqual([good]);
  });
});

it("gives each entity's data back, with its type", () => {
  const buffer = createSnapshotBuffer<{ health: number }>({ hz: 60 });
  buffer.add(1, [{ ...at('a', 0), data: { health: 3 } }]);
  const health = buffer.advance(16)[0]?.data?.health;
  expectTypeOf(health).toEqualTypeOf<number | undefined>();
  expect(health).toBe(3);
});
