import { createStopwatch } from 'tickstream/devtools';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { rig } from '../rig';

describe('createStopwatch', () => {
  it('counts only while it runs', () => {
    const { now, spend } = rig();
    const watch = createStopwatch({ now });
    const seen: unknown[] = [];
    for (const step of [
      'stop',
      'start',
      'start',
      'stop',
      'start',
      'reset',
      'stop',
      'reset',
    ] as const) {
      watch[step]();
      spend(5);
      seen.push(watch.running ? watch.elapsed : `${watch.elapsed} stopped`);
    }
    expect(seen).toEqual(['0 stopped', 5, 10, '10 stopped', 15, 5, '5 stopped', '0 stopped']);
  });

  it('reads performance.now by default', () => {
    const now = vi.spyOn(performance, 'now').mockReturnValue(100);
    onTestFinished(() => now.mockRestore());
    const watch = createStopwatch();
    watch.start();
    now.mockReturnValue(107);
    expect(watch.elapsed).toBe(7);
  });

  it('refuses a clock that is no function', () => {
    expect(() => createStopwatch({ now: 5 as never })).toThrow(
      'createStopwatch: now must be a function, got 5',
    );
  });
});
