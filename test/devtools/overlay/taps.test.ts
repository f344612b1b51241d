import { NEVER, of, Subject } from 'rxjs';
import { createOverlay } from 'tickstream/devtools';
import { describe, expect, it } from 'vitest';
import { preview } from '../../../src/devtools/widgets/preview';
import { Taps } from '../../../src/devtools/overlay/taps';
import { startLoop } from '../../support/loops';
import { itKeepsTheOperatorRules } from '../../support/marbles';

describe('createOverlay', () => {
  it('refuses bad options, and a place without a document', () => {
    const { loop } = startLoop();
    expect(() => createOverlay(loop, { target: 0 })).toThrow('createOverlay: target must be');
    expect(() => createOverlay(loop, { key: '' })).toThrow('createOverlay: key must be');
    for (const key of ['o', 'O', '`', 'f2']) {
      expect(() => createOverlay(loop, { key })).toThrow(
        `key must be a KeyboardEvent.code, such as "KeyO" or "F2", got "${key}"`,
      );
    }
    expect(() => createOverlay(loop, { button: 'yes' as never })).toThrow('button must be');
    expect(() => createOverlay(loop)).toThrow('createOverlay: there is no document');
  });
});

describe('tap', () => {
  const values = { a: 1, b: 2, c: 3 };
  itKeepsTheOperatorRules(() => new Taps().tap<number>('x'), values, values);

  it('puts values on their ticks, and moves only by steps while paused', () => {
    const { loop, clock, tick } = startLoop();
    const taps = new Taps();
    const source = new Subject<number>();
    source.pipe(taps.tap('x')).subscribe();
    loop.tick$.subscribe(({ time }) => source.next(time));
    taps.record(loop);
    clock.advance(20);
    loop.pause();
    tick(5);
    source.complete();
    loop.advance();
    tick(5);
    expect(taps.beats.toArray()).toEqual(['tick', 'tick', 'frame', 'tick', 'frame']);
    expect(taps.tracks.get('x')!.marbles.toArray()).toMatchObject([
      { beat: 0, count: 1, text: '10' },
      { beat: 1, count: 1, text: '20' },
      { beat: 3, count: 0, end: 'complete' },
    ]);
  });

  it("puts values that come during the game's pause on their own frames, unless frozen", () => {
    const { loop, tick } = startLoop();
    const taps = new Taps();
    const menu = new Subject<string>();
    let isFrozen = false;
    menu.pipe(taps.tap('menu')).subscribe();
    taps.record(loop, () => isFrozen);
    loop.pause();
    for (const choice of ['up', 'down', 'unseen']) {
      isFrozen = choice === 'unseen';
      menu.next(choice);
      tick(3);
    }
    expect(taps.beats.toArray()).toEqual(['frame', 'frame']);
    expect(taps.tracks.get('menu')!.marbles.toArray()).toMatchObject([
      { beat: 0, count: 1, text: '"up"' },
      { beat: 1, count: 1, text: '"down"' },
    ]);
  });

  it('keeps a bounded number of marbles and tracks', () => {
    const { loop, tick } = startLoop();
    const taps = new Taps();
    taps.record(loop);
    loop.tick$.pipe(taps.tap('live')).subscribe();
    for (let i = 0; i < 100; i++)
      of(i)
        .pipe(taps.tap(`done ${i}`))
        .subscribe();
    for (let i = 0; i < 30; i++) NEVER.pipe(taps.tap(`open ${i}`)).subscribe();
    tick(500);
    expect([taps.tracks.size, taps.hiddenCount]).toEqual([24, 7]);
    expect(taps.tracks.get('live')!.marbles.toArray()).toHaveLength(160);
  });
});

describe('a previewed value', () => {
  const cycle = { self: {} };
  cycle.self = cycle;
  const trap = Object.defineProperty({}, 'x', { enumerable: true, get: () => expect.fail() });
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  class Mesh {
    name = 'ship';
    scene = cycle;
  }

  it('is short, whatever it is', () => {
    expect(preview(cycle)).toBe('{self: {self: {…}}}');
    expect(preview(trap)).toBe('{x: (getter)}');
    expect(preview(revoked.proxy)).toBe('(unreadable)');
    expect(preview([12n, 1n << 999_999n, Symbol('s'), 1 / 3])).toBe(
      '[12n, BigInt, Symbol(s), 0.3333]',
    );
    expect(preview(new Mesh())).toBe('Mesh "ship"');
    expect(preview(new Float32Array(1e6))).toBe('Float32Array(4000000 bytes)');
    expect(preview(Array.from({ length: 1e5 }, () => 0))).toBe('[0, 0, 0, 0, 0, …]');
    expect(preview('x'.repeat(1e7))).toHaveLength(120);
  });
});
