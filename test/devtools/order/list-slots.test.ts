import type { Loop } from 'tickstream';
import { listSlots } from 'tickstream/devtools';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../../support/loops';

describe('listSlots', () => {
  it('lists the slots in running order, with their timelines and unmatched names', () => {
    const { loop } = startLoop();
    const world = loop.timeline('world');
    loop.real.frames({ name: 'menu', phase: 'late', after: 'ai' }).subscribe();
    world.ticks({ name: 'ai', after: ['senses', 'sences'] }).subscribe();
    loop.tick$.subscribe();
    world.ticks({ name: 'senses' }).subscribe();
    loop.real.ticks({ name: 'ping', phase: 'post' }).subscribe();
    loop.ticks({ name: 'ended' }).subscribe().unsubscribe();

    expect(listSlots(loop)).toEqual([
      { name: 'ping', phase: 'post', timeline: 'real', runsOn: 'real ticks', unmatched: [] },
      { name: 'senses', phase: 'logic', timeline: 'world', runsOn: 'ticks', unmatched: [] },
      { name: 'ai', phase: 'logic', timeline: 'world', runsOn: 'ticks', unmatched: ['sences'] },
      { name: undefined, phase: 'logic', timeline: 'loop', runsOn: 'ticks', unmatched: [] },
      { name: 'menu', phase: 'late', timeline: 'real', runsOn: 'frames', unmatched: ['ai'] },
    ]);
  });

  it('refuses what is not a loop', () => {
    const world = startLoop().loop.timeline('world');
    expect(() => listSlots(world as Loop)).toThrow('listSlots: loop must be a loop, got an object');
  });
});
