import { map, Subject, throttleTime } from 'rxjs';
import { createLoop, onTick, type OnTickOptions } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { onLoop } from '../loop-marbles';

type Event = { id: string; timeStamp?: number };

function startDoor(options: OnTickOptions<Event> = {}) {
  const running = startLoop();
  const world = running.loop.timeline('world');
  const events = new Subject<Event>();
  const out = events.pipe(
    onTick(world, options),
    map(({ id }) => `${id}@${running.loop.time}`),
  );
  const send = (id: string, timeStamp?: number) => events.next({ id, timeStamp });
  return { ...running, world, events, send, seen: record(out) };
}

describe('onTick', () => {
  const frames = 'x-x-x-x-x-x-x-x-x';

  it.each([
    ['emits in the next tick', '-a-b-----c-------', '----(ab)----c----'],
    ['emits what waits, then completes', '-a|', '----(a|)'],
    ['completes at once when nothing waits', '-a---|', '----a|'],
    ['passes on an empty source', '|', '|'],
    ['passes on silence', '-', '-'],
    ['passes on an error at once', '-a#', '--#'],
  ])('%s', (_, source, expected) => {
    onLoop(frames, (loop, { hot, expectObservable }) => {
      expectObservable(hot(source).pipe(onTick(loop))).toBe(expected);
    });
  });

  it('lets go of its source when unsubscribed, and when the timeline ends', () => {
    onLoop('x---x-|', (loop, { hot, expectObservable, expectSubscriptions }) => {
      const source = hot('-a---b---');
      expectObservable(source.pipe(onTick(loop)), '^-!').toBe('');
      expectObservable(source.pipe(onTick(loop))).toBe('----a-(b|)');
      expectSubscriptions(source.subscriptions).toBe(['^-!', '^-----!']);
    });
  });

  it('sends a stamped event to the first tick due at or after its stamp', () => {
    const { clock, send, seen } = startDoor();
    send('a', 3);
    send('b', 10);
    send('c', 10.1);
    send('d', 34);
    clock.advance(35);
    expect(seen.values).toEqual(['a@10', 'b@10', 'c@20']);
    clock.advance(5);
    expect(seen.values.at(-1)).toBe('d@40');
  });

  it('sends a late or unstamped one to the next tick, and keeps arrival order', () => {
    const { clock, send, seen } = startDoor();
    clock.advance(20);
    send('late', 1);
    send('bare');
    send('nan', NaN);
    send('stamped', 45);
    send('behind', 2);
    clock.advance(40);
    expect(seen.values).toEqual(['late@30', 'bare@30', 'nan@30', 'stamped@50', 'behind@50']);
  });

  it('counts a stamp beyond the next reading as that reading, even one without a tick', () => {
    const { clock, send, seen } = startDoor();
    send('wrong', 1.8e12);
    send('next');
    clock.advance(4);
    clock.advance(50);
    expect(seen.values).toEqual(['wrong@10', 'next@10']);
  });

  it('does not hold input back after the clock has gone back', () => {
    const clock = new Subject<number>();
    const loop = createLoop({ clock, step: 10 });
    const events = new Subject<Event>();
    const seen = record(events.pipe(onTick(loop)));
    loop.start();
    [60_000, 60_010].forEach((reading) => clock.next(reading));
    events.next({ id: 'a', timeStamp: 60_014 });
    [60_015, 0, 10].forEach((reading) => clock.next(reading));
    expect(seen.pluck('id')).toEqual(['a']);
  });

  it('reads stamps with `at`, and errors when it fails', () => {
    const at = ({ id }: Event) => (id === 'bad' ? (id as never) : Number(id));
    const { clock, send, seen } = startDoor({ at });
    send('15', 0);
    clock.advance(30);
    send('bad');
    expect(seen.values).toEqual(['15@20']);
    expect(String(seen.error)).toContain('onTick: what at returns must be a number, got "bad"');
  });

  it('takes any value as an event', () => {
    const { loop, tick } = startLoop();
    const events = new Subject<unknown>();
    const seen = record(events.pipe(onTick(loop)));
    const values = [undefined, null, 0, { timeStamp: 'noon' }];
    values.forEach((value) => events.next(value));
    tick();
    expect(seen.values).toEqual(values);
  });

  it.each([
    ['keep', ['before@30', 'own@30', 'above@30', 'frozen@40']],
    ['drop', ['before@30', 'frozen@40']],
  ] as const)('can %s what comes in a pause, which scale 0 is not', (whilePaused, expected) => {
    const { loop, world, tick, send, seen } = startDoor({ whilePaused });
    send('before');
    world.pause();
    send('own');
    tick(2);
    world.resume();
    loop.pause();
    send('above');
    loop.resume();
    tick();
    world.scale = 0;
    send('frozen');
    tick();
    expect(seen.values).toEqual(expected);
  });

  it('lets everything that has arrived into a tick from advance', () => {
    const { loop, send, seen } = startDoor();
    send('a', 500);
    loop.advance();
    expect(seen.values).toEqual(['a@10']);
  });

  it('makes a value that arrives while it is emitting wait for the next tick', () => {
    const { loop, tick } = startLoop();
    const events = new Subject<number>();
    const seen: number[][] = [];
    events.pipe(onTick(loop)).subscribe((n) => {
      seen.push([n, loop.time]);
      events.next(n + 1);
    });
    events.next(0);
    tick(2);
    expect(seen).toEqual([
      [0, 10],
      [1, 20],
    ]);
  });

  it('emits in the input phase, or at its slot, in the tick that is running', () => {
    const { loop, tick } = startLoop();
    const events = new Subject<string>();
    const log: string[] = [];
    loop.tick$.subscribe(() => (log.push('logic'), events.next('made')));
    events.pipe(onTick(loop)).subscribe((id) => log.push(`${id} in input`));
    events.pipe(onTick(loop, { phase: 'post' })).subscribe((id) => log.push(`${id} in post`));
    tick(2);
    expect(log).toEqual(['logic', 'made in post', 'made in input', 'logic', 'made in post']);
  });

  it.each([24, 60, 144])('throttles the same clicks at %d fps', (fps) => {
    const { clock, loop } = startLoop({ hz: 60 });
    const clicks = new Subject<{ timeStamp: number }>();
    const shots: number[] = [];
    clicks
      .pipe(onTick(loop), throttleTime(300, loop.scheduler))
      .subscribe(() => shots.push(Math.round(loop.time / loop.step)));
    const stamps = [30, 325, 400];
    while (clock.now < 1000) {
      while (stamps[0]! <= clock.now + 1000 / fps) clicks.next({ timeStamp: stamps.shift()! });
      clock.advance(1000 / fps);
    }
    expect(shots).toEqual([2, 20]);
  });

  it('refuses bad arguments at the call', () => {
    const { loop } = startLoop();
    expect(() => onTick({} as never)).toThrow(/onTick: time must be a loop .* got an object/);
    expect(() => onTick(loop, { phase: 'draw' as never })).toThrow(/onTick: phase .* got "draw"/);
    expect(() => onTick(loop, { at: 5 as never })).toThrow(/onTick: at .* got 5/);
    expect(() => onTick(loop, { whilePaused: 'x' as never })).toThrow(/whilePaused .* got "x"/);
  });
});
