import { rumble } from 'tickstream';
import { marbles } from 'tickstream/testing';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { fakePad, plugIn, rig } from './rig';

afterEach(() => vi.unstubAllGlobals());

describe('rumble', () => {
  it('takes its time where there is no pad, and a pause does not count', () => {
    marbles(
      `
      ticks        -tttttttt
      pause world  --==-----
      output done  ------|--
      `,
      ({ loop, output }) => output('done', rumble(loop.timeline('world'), 0, { duration: 40 })),
      { step: 10 },
    );
  });

  it('shakes one pad from the subscription to the end of its duration', () => {
    const [other, pad] = plugIn(fakePad(0), fakePad(1));
    const { loop, tick } = startLoop();
    const shake$ = rumble(loop, 1, { duration: 50, weak: 0.25 });
    expect(pad!.commands).toEqual([]);
    const seen = record(shake$);
    tick(4);
    expect([pad!.commands, seen.completed]).toEqual([['1 0.25'], false]);
    tick(30);
    expect([pad!.commands, other!.commands, seen.completed]).toEqual([
      ['1 0.25', 'stop'],
      [],
      true,
    ]);
  });

  it('renews a long rumble, and gives each motor to the strongest', () => {
    const { commands } = plugIn(fakePad(0))[0]!;
    const { loop, tick } = startLoop();
    record(rumble(loop, 0, { duration: Infinity, strong: 0.2, weak: 0.5 }));
    tick(25);
    expect(commands.splice(0)).toEqual(Array(3).fill('0.2 0.5'));
    record(rumble(loop, 0, { duration: 30, weak: 0 }));
    tick(5);
    expect(commands).toEqual(['1 0.5', '0.2 0.5']);
  });

  it.each(['unsubscribing', 'timeline', 'loop'] as const)('stops at once on %s', (end) => {
    const { commands } = plugIn(fakePad(0))[0]!;
    const { loop, tick } = startLoop();
    const timeline = loop.timeline('world');
    const seen = record(rumble(timeline, 0, { duration: Infinity }));
    if (end === 'unsubscribing') seen.stop();
    else ({ timeline, loop })[end].dispose();
    expect(commands).toEqual(['1 1', 'stop']);
    tick(20);
    expect(commands).toHaveLength(2);
  });

  it('does not start on a timeline that has been disposed', () => {
    const { commands } = plugIn(fakePad(0))[0]!;
    const { loop } = startLoop();
    loop.dispose();
    expect([record(rumble(loop, 0)).completed, commands]).toEqual([true, []]);
  });

  it('rests while its time stands still, and goes on through a hit-stop below it', () => {
    const [own, above] = plugIn(fakePad(0), fakePad(1));
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    record(rumble(world, 0));
    record(rumble(loop, 1));
    world.scale = 0;
    tick(2);
    expect([own!.commands, above!.commands]).toEqual([['1 1', 'stop'], ['1 1']]);
    world.scale = 1;
    tick();
    loop.pause();
    tick();
    expect(own!.commands).toEqual(['1 1', 'stop', '1 1', 'stop']);
  });

  it.each([
    ['has no motors', undefined],
    ['refuses the effect', { playEffect: () => Promise.reject(new Error('no')) }],
  ])('does nothing on a pad that %s', async (_, vibrationActuator) => {
    plugIn({ ...fakePad(0), vibrationActuator: vibrationActuator as never });
    const { loop, tick } = startLoop();
    const seen = record(rumble(loop, 0));
    tick(20);
    await new Promise((resolve) => setTimeout(resolve));
    expect([seen.completed, seen.error]).toEqual([true, undefined]);
  });

  it("follows a player's pad, and stops when the player leaves", () => {
    const [before, after] = plugIn(fakePad(0), fakePad(1));
    const { players, tap, send, tick } = rig();
    tap('Pad0A');
    const player = players.current[0]!;
    record(player.rumble({ duration: Infinity }));
    send({ Pad0Connected: 0, Pad1Connected: 1 });
    tick();
    player.leave();
    expect([before!.commands, after!.commands]).toEqual(Array(2).fill(['1 1', 'stop']));
  });

  it('refuses bad arguments', () => {
    const { loop } = startLoop();
    expect(() => rumble(loop, -1)).toThrow(
      'rumble: index must be a whole number from 0 up, got -1',
    );
    expect(() => rumble(loop, 0, { weak: 2 })).toThrow('weak must be a number from 0 to 1, got 2');
    expect(() => rumble(loop, 0, { duration: NaN })).toThrow('duration must be a number from 0 up');
    expect(() => rumble(loop, 0, { left: 1 } as never)).toThrow('unknown option "left"');
  });
});
