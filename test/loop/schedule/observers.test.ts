import { NEVER, timer } from 'rxjs';
import { afterTicks } from 'tickstream/jobs';
import { describe, expect, it } from 'vitest';
import { requireLoop } from '../../../src/loop/core/handles';
import { startLoop } from '../../support/loops';
import { collectUncaught } from '../../support/uncaught';

function observeLoop() {
  const running = startLoop();
  const log: string[] = [];
  const stop = requireLoop('test', running.loop).observers.add({
    frameStarted: (index, elapsed) => log.push(`frame ${index} after ${elapsed}`),
    frameEnded: () => log.push('/frame'),
    tickStarted: () => log.push('tick'),
    tickEnded: () => log.push('/tick'),
    tickHeld: (reason) => log.push(reason),
    slotStarted: (name, stage) => log.push(`${name} in ${stage}`),
    slotEnded: () => log.push('/'),
  });
  return { ...running, log, stop };
}

describe("a loop's observer", () => {
  it('hears each frame, tick and slot in order, until it is removed', () => {
    const { loop, tick, log, stop } = observeLoop();
    timer(5, loop.scheduler).subscribe(() => log.push('fired'));
    loop.real.ticks({ name: 'menu' }).subscribe();
    loop.ticks({ name: 'ai' }).subscribe(() => log.push('thought'));
    loop.frames({ name: 'camera', phase: 'late' }).subscribe();
    tick();
    stop();
    tick();
    expect(log.join(', ')).toBe(
      'frame 1 after 10, menu in logic, /, tick, timers in timers, fired, /, ' +
        'ai in logic, thought, /, /tick, camera in late, /, /frame, thought',
    );
  });

  it('hears why a tick is held, once that tick is due', () => {
    const { clock, loop, log } = observeLoop();
    NEVER.pipe(afterTicks(loop, 1)).subscribe();
    const holds = () => log.filter((line) => line.startsWith('afterTicks is waiting')).length;
    clock.advance(5);
    expect(holds()).toBe(0);
    clock.advance(5);
    expect([holds(), loop.time]).toEqual([1, 0]);
  });

  it('is dropped if it throws, and stops neither the game nor the other observers', async () => {
    const uncaught = collectUncaught();
    const { loop, tick, log } = observeLoop();
    requireLoop('test', loop).observers.add({
      tickStarted: () => {
        throw new Error('broken');
      },
    });
    tick(2);
    expect([loop.time, log.filter((line) => line === '/tick').length]).toEqual([20, 2]);
    expect(await uncaught()).toEqual([new Error('broken')]);
  });
});
