import { NEVER } from 'rxjs';
import { createLoop, onTick } from 'tickstream';
import { inputScript, manualClock } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';

describe('inputScript', () => {
  it('sends stamped events by time, before the frame that covers them, to late subscribers too', () => {
    const clock = manualClock();
    const log: unknown[] = [];
    clock.subscribe((reading) => log.push(reading));
    inputScript()
      .set('Dial', { value: -0.5, at: 30 })
      .hold('KeyD', { from: 5, to: 21 })
      .tap('Space', 20)
      .press('KeyW', 0)
      .release('KeyW', 99)
      .play(clock)
      .subscribe(({ control, value, timeStamp }) => log.push(`${control} ${value} ${timeStamp}`));
    clock.run({ fps: 50, duration: 40 });
    expect(log.join(', ')).toBe(
      '0, KeyW 1 0, KeyD 1 5, Space 1 20, Space 0 20, 20, KeyD 0 21, Dial -0.5 30, 40',
    );
  });

  it.each([7, 30, 60, 144, 1000])('reaches the same ticks at %d fps', (fps) => {
    const clock = manualClock();
    const loop = createLoop({ clock });
    const times: number[] = [];
    loop.start();
    const script = inputScript().press('A', 0).press('B', 50).press('C', 50.1).press('D', 500);
    const input$ = script.play(clock).pipe(onTick(loop));
    input$.subscribe(() => times.push(Math.round(loop.time / loop.step)));
    clock.run({ fps, duration: 600 });
    expect(times).toEqual([1, 3, 4, 30]);
    loop.dispose();
  });

  it('counts from the reading at play, and is not changed by being extended', () => {
    const clock = manualClock();
    const script = inputScript().press('A', 5);
    const stamps: unknown[] = [];
    script.press('B', 6);
    clock.advance(100);
    script.play(clock).subscribe(({ timeStamp }) => stamps.push(timeStamp));
    clock.advance(10);
    expect(stamps).toEqual([105]);
  });

  it('waits for the end of a frame that advances the clock', () => {
    const clock = manualClock();
    const log: unknown[] = [];
    const input$ = inputScript().press('A', 15).play(clock);
    input$.subscribe(({ control }) => log.push(control));
    clock.subscribe((reading) => {
      if (reading === 10) clock.advance(10);
      log.push(reading);
    });
    clock.advance(10);
    expect(log).toEqual([0, 10, 'A', 20]);
  });

  it('names a bad argument', () => {
    const script = inputScript();
    expect(() => script.tap('', 0)).toThrow('tap: control must be a non-empty string, got ""');
    expect(() => script.press('A', -1)).toThrow('press: at must be a finite number from 0 up');
    expect(() => script.hold('A', { from: 9, to: 3 })).toThrow(
      'hold: to must be no earlier than from (9), got 3',
    );
    expect(() => script.set('A', { value: NaN, at: 0 })).toThrow('set: value must be a finite');
    expect(() => script.play(NEVER as never)).toThrow('play: clock must be a manualClock()');
  });
});
