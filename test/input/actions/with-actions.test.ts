import { map, timestamp } from 'rxjs';
import { createActions, withActions } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { onLoop } from '../../loop/loop-marbles';
import { controls, show } from '../rig';

describe('withActions', () => {
  const values = { o: '', p: 'held pressed', h: 'held', r: 'released', t: 'pressed released' };

  // prettier-ignore
  it.each([
    ['pairs each tick with its state',
      'x---x---x---x---x',
      '-1-------0-------', '^',
      '----p---h---r---o'],
    ['places input by its stamp in a long frame',
      'x-----------x',
      '-----10--1---', '^',
      '------------(otp)'],
    ['misses nothing when it starts in mid-game',
      'x---x---x---x',
      '-----1-------', '------^',
      '--------p---h'],
    ['stops when unsubscribed', 'x---x---x', '-1', '^----!', '----p'],
    ['outlives its input', 'x---x---x', '-1|', '^', '----p---h'],
    ['ends with the ticks', 'x---x-|', '-1---0', '^', '----p-|'],
    ['passes on empty ticks', '|', '-1', '^', '|'],
    ['waits for ticks', '-', '-1', '^', '-'],
    ['passes on an error of the input', 'x---x---x', '-1---#', '^', '----p#'],
    ['passes on an error of the ticks', 'x---x#', '-1', '^', '----p#'],
  ])('%s', (_, frames, space, subscription, expected) => {
    onLoop(frames, (loop, { hot, expectObservable }) => {
      const input = hot(space).pipe(timestamp(), map((key) => ({ control: 'Space', value: Number(key.value), timeStamp: key.timestamp })));
      const actions = createActions(loop, controls, { input });
      const fired = loop.tick$.pipe(withActions(actions), map(([, { fire }]) => show(fire)));
      expectObservable(fired, subscription).toBe(expected, values);
    });
  });

  it('refuses bindings in place of actions', () => {
    expect(() => withActions(controls as never)).toThrow(
      'withActions: actions must be what createActions returns, got an object',
    );
  });
});
