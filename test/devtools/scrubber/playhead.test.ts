import { ignoreElements, of } from 'rxjs';
import { defineSimulation, inputLayout, simulate, verifyReplay } from 'tickstream/sim';
import { playRecording } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { Playhead } from '../../../src/devtools/scrubber';
import { loopOf } from '../../../src/loop/core';
import { recorderOf } from '../../../src/recording/recorder';
import { composeTest } from '../../../src/testing/test-writer';
import { startRecording } from '../../recording/rig';
import { record } from '../../support/loops';
import { runWritten } from '../../testing/test-writer/written';
import { createGame, runnerRules, startRunner } from './runner-game';

const pauseOf = (loop: ReturnType<typeof startRecording>['loop']) => ({
  hold: () => loop.pause('overlay 1'),
  release: () => loop.resume('overlay 1'),
});

/** Plays up to the loop's tick 299, with a jump about every 50 ticks. */
function play(fps = 60) {
  const rig = startRecording({}, { hz: 60 });
  const { loop } = rig;
  const playhead = new Playhead(loop, pauseOf(loop));
  const { match, state$, output$ } = startRunner(loop, rig.input$);
  const { values } = record(output$);
  const events = record(match.event$).values;
  const shown = { x: 0, coins: 0 };
  state$.subscribe(({ x, coins }) => Object.assign(shown, { x, coins: coins.count }));
  const runTo = (tick: number) => {
    while (loop.tickIndex < tick - 2) rig.frame(1000 / fps);
    loop.advance(tick - loop.tickIndex);
  };
  const jump = () => (rig.send('Space', 1), rig.send('Space', 0));
  rig.start();
  for (let tick = 25; tick < 300; tick += 50) {
    runTo(tick);
    jump();
  }
  runTo(299);
  return { ...rig, playhead, match, values, events, shown, runTo, jump };
}

describe('the playhead over a local match', () => {
  it('shows any kept tick, backwards and forwards, and leaves the match as it is', () => {
    const { loop, playhead, match, events, shown } = play();
    const { traces } = recorderOf(loopOf(loop))!;
    const facts = () => [match.save(), match.replay(), events.length, traces.between(0, 999)];
    const before = facts();
    const others = [record(match.stats$).values, record(match.status$).values];
    for (const [tick, coins] of [
      [150, 5003],
      [110, 5002],
      [290, 5006],
      [200, 5004],
    ] as const) {
      playhead.moveTo(tick);
      expect(shown).toEqual({ x: tick + 1, coins });
      expect(facts()).toEqual(before);
    }
    expect([loop.paused, ...others]).toEqual([true, [], ['playing']]);

    playhead.moveTo(20);
    expect([playhead.isKept(98), playhead.isKept(99), shown.x]).toEqual([false, true, 100]);
    playhead.returnToPresent();
    expect(shown).toEqual({ x: 300, coins: 5006 });
  });

  it('goes on from the present if the game steps, rewinds or loads during a look', () => {
    const { loop, playhead, match, shown } = play();
    const saved = match.save();
    playhead.moveTo(110);
    loop.advance();
    expect([shown, playhead.selection]).toEqual([{ x: 301, coins: 5006 }, undefined]);
    playhead.moveTo(110);
    match.rewind(2);
    expect(shown).toEqual({ x: 299, coins: 5006 });
    playhead.moveTo(120);
    match.load(saved);
    loop.advance();
    expect(shown).toEqual({ x: 301, coins: 5006 });
    expect([playhead.isKept(299), playhead.isKept(301)]).toEqual([false, true]);
  });

  it('goes on from an earlier tick as rewind does', () => {
    const [scrubbed, rewound] = [play(), play()];
    scrubbed.playhead.moveTo(120);
    scrubbed.playhead.moveTo(199);
    scrubbed.playhead.playFromHere();
    rewound.match.rewind(100);
    for (const { loop } of [scrubbed, rewound]) loop.advance(30);
    expect(scrubbed.loop.paused).toBe(false);
    expect(scrubbed.events.filter(({ status }) => status === 'cancelled')).toHaveLength(2);
    expect(scrubbed.events).toEqual(rewound.events);
    expect(scrubbed.match.save()).toBe(rewound.match.save());
    expect(verifyReplay(runnerRules, scrubbed.match.replay())).toEqual(
      verifyReplay(runnerRules, rewound.match.replay()),
    );

    const { playhead, shown } = scrubbed;
    expect([199, 200, 299, 300].map((tick) => playhead.isKept(tick))).toEqual([
      true,
      false,
      false,
      true,
    ]);
    playhead.moveTo(310);
    expect(shown.x).toBe(211);
  });

  it.each([30, 60, 144])('leaves a recording that plays the same, at %i fps', (fps) => {
    const { loop, playhead, recorder, values, frames, runTo, jump } = play(fps);
    for (const tick of [250, 130, 180]) {
      playhead.moveTo(tick);
      frames(2);
    }
    playhead.playFromHere();
    jump();
    runTo(340);
    playhead.moveTo(150);
    playhead.returnToPresent();
    loop.resume('overlay 1');
    runTo(360);
    expect(playRecording(recorder.save(), createGame)).toEqual(values);
  });

  it('leaves tests to copy that pass, from before, across and after a rewind', () => {
    const { loop, playhead, recorder, frames, runTo, jump } = play();
    playhead.moveTo(130);
    frames(2);
    playhead.moveTo(180);
    playhead.playFromHere();
    jump();
    runTo(340);
    playhead.moveTo(200);
    const { traces } = recorderOf(loopOf(loop))!;
    const deaf: typeof createGame = (own, input$) => createGame(own, input$.pipe(ignoreElements()));
    for (const [from, to] of [
      [270, 290],
      [290, 299],
      [290, 310],
      [299, 305],
      [300, 340],
    ] as const) {
      const parts = { recording: recorder.save(), names: traces.names, from, to };
      const test = composeTest({ ...parts, traces: traces.between(from, to) });
      runWritten(test, createGame);
      expect(() => runWritten(test, deaf)).toThrow('differs at tick');
    }
  });

  it('shows the past of a state that changes in place, through its own hooks', () => {
    const { loop, start, frames } = startRecording({}, { hz: 60 });
    const rules = defineSimulation({
      id: 'hooks',
      version: 1,
      hz: 60,
      seats: 1,
      input: inputLayout({}),
      create: () => new Map([['n', 0]]),
      step: (world) => world.set('n', world.get('n')! + 1),
      save: (world) => world.get('n'),
      load: (n) => new Map([['n', n as number]]),
    });
    const playhead = new Playhead(loop, pauseOf(loop));
    let shown: number | undefined;
    of({})
      .pipe(simulate(rules, { loop }).run)
      .subscribe(({ current }) => (shown = current.get('n')));
    start();
    frames(10);
    playhead.moveTo(3);
    expect([shown, playhead.matches[0]!.history!.dataAt(7)]).toEqual([4, 7]);
    loop.advance();
    expect(shown).toBe(loop.tickIndex + 1);
  });
});
