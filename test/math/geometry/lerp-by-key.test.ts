import fc from 'fast-check';
import { map } from 'rxjs';
import { interpolate } from 'tickstream';
import { lerp, lerpByKey, lerpPose } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';

type Body = { id: number; x: number };
const id = (body: { id: number }) => body.id;
const lerpX = (from: Body, to: Body, alpha: number) => ({ x: lerp(from.x, to.x, alpha) });

describe('lerpByKey', () => {
  it('blends each entity with its earlier self, whatever came, went or moved in the list', () => {
    const list = fc.uniqueArray(fc.record({ id: fc.nat(9), x: fc.nat(100) }), { selector: id });
    const property = fc.property(list, list, (from, to) => {
      const start = (body: Body) => from.find((it) => it.id === body.id) ?? body;
      const expected = to.map((body) => ({ id: body.id, x: (start(body).x + body.x) / 2 }));
      expect(lerpByKey<Body>(id, lerpX)(from, to, 0.5)).toEqual(expected);
    });
    fc.assert(property, { seed: 4 });
  });

  it('keeps the fields that lerpPose leaves out, and infers its types in a pipeline', () => {
    const { clock, loop } = startLoop();
    const enemies = loop.tick$.pipe(
      map(({ time }) => [{ id: 7, hp: time, position: { x: time, y: 0, z: 0 } }]),
    );
    const drawn = record(
      enemies.pipe(
        interpolate(
          loop,
          lerpByKey((enemy) => enemy.id, lerpPose),
        ),
      ),
    );
    clock.advance(25);
    expect(drawn.values).toEqual([[{ id: 7, hp: 20, position: { x: 15, y: 0, z: 0 } }]]);
  });

  it('never draws a spawn or a teleport half-way', () => {
    const blend = lerpByKey<Body>(id, lerpX, { teleport: (from, to) => to.x - from.x >= 100 });
    const from = [
      { id: 1, x: 0 },
      { id: 2, x: 0 },
    ];
    const to = [
      { id: 1, x: 100 },
      { id: 2, x: 10 },
      { id: 3, x: 5 },
    ];
    expect(blend(from, to, 0.5).map(({ x }) => x)).toEqual([100, 5, 5]);
  });

  it('reads each key a few times at most', () => {
    let reads = 0;
    const bodies = Array.from({ length: 10_000 }, (_, i) => ({ id: i, x: i }));
    lerpByKey((body: Body) => (reads++, body.id), lerpX)(bodies, [...bodies].reverse(), 0.5);
    expect(reads).toBeLessThanOrEqual(30_000);
  });

  it('refuses a missing key, and a lerp that gives no fields', () => {
    const list = [{ id: 1, x: 0 }];
    expect(() => lerpByKey<Body>(() => undefined, lerpX)(list, list, 0)).toThrow(
      'key must be defined',
    );
    expect(() => lerpByKey<Body>(id, () => 5 as never)(list, list, 0)).toThrow(
      /lerp returns .* got 5/,
    );
  });

  it('refuses bad arguments at the call', () => {
    expect(() => lerpByKey<Body>('id' as never, lerpX)).toThrow(
      'lerpByKey: key must be a function, got "id"',
    );
    expect(() => lerpByKey(id, null as never)).toThrow(
      'lerpByKey: lerp must be a function, got null',
    );
  });
});
