import { map, Subject } from 'rxjs';
import {
  button,
  type ControlEvent,
  createActions,
  createLoop,
  keyboard,
  type Loop,
} from 'tickstream';
import { createRecorder, recorded, recordedValue, traced } from 'tickstream/devtools';
import { playRecording } from 'tickstream/testing';
import { describe, expect, it, vi } from 'vitest';
import { loopOf } from '../../../src/loop/core';
import { isCollected, record } from '../../support/loops';
import { marbles } from '../../support/marbles';
import { collectUncaught } from '../../support/uncaught';
import { createGame, outside, playRoughly, startRecording } from '../rig';

const quietWarnings = () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  return Object.assign(warn, { [Symbol.dispose]: () => warn.mockRestore() });
};

describe('recorder.input', () => {
  it('passes events on, and shares one subscription', () => {
    marbles(({ hot, expectObservable, expectSubscriptions }) => {
      const events = { a: { control: 'KeyA', value: 1 }, b: { control: 'KeyA', value: 0 } };
      const source = hot('-a--b--a-', events);
      const input$ = source.pipe(createRecorder(createLoop()).input);
      expectObservable(input$, '^-!').toBe('-a', events);
      expectObservable(input$, '^-----!').toBe('-a--b', events);
      expectSubscriptions(source.subscriptions).toBe('^-----!');
    });
  });

  it('refuses a second stream', () => {
    const { input$, recorder } = startRecording();
    input$.subscribe();
    const { error } = record(new Subject<ControlEvent>().pipe(recorder.input));
    expect(String(error)).toContain('merge the devices first');
  });

  it('lets actions still refuse a misspelt key', () => {
    const { loop, recorder } = startRecording();
    const input = keyboard().pipe(recorder.input);
    expect(() => createActions(loop, { up: button(['w']) }, { input })).toThrow('KeyW');
  });
});

describe('createRecorder', () => {
  it('stops at its limit, says so, and keeps a recording that plays', () => {
    using warn = quietWarnings();
    const rig = startRecording({ maxLength: 2000 });
    const status = record(rig.recorder.status$);
    const { values } = record(createGame(rig.loop, rig.input$));
    rig.start();
    rig.frames(500);
    const reason = 'the recording has reached its limit of 2000 characters';
    expect(status.values).toEqual([{ kind: 'recording' }, { kind: 'stopped', reason }]);
    expect(warn.mock.calls).toEqual([[`createRecorder: recording has stopped, because ${reason}`]]);

    const text = rig.recorder.save();
    expect(text.length).toBeLessThanOrEqual(2000);
    const played = playRecording(text, createGame);
    expect(played.length).toBeGreaterThan(50);
    expect(played).toEqual(values.slice(0, played.length));
  });

  it('stops for a recorded value that is not plain data, and lets the game go on', async () => {
    using _ = quietWarnings();
    const uncaught = collectUncaught();
    const { loop, recorder } = startRecording();
    const load$ = new Subject<unknown>();
    const { values } = record(load$.pipe(recorded(loop, 'level')));
    load$.next({ map: new Map() });
    load$.next(2);
    expect(values).toHaveLength(2);
    expect(record(recorder.status$).values[0]!.kind).toBe('stopped');
    expect((await uncaught()).map(String)).toEqual([
      expect.stringContaining('recorded("level"): value.map is a Map, which is not plain data'),
    ]);
  });

  it('reports a traced value that is not plain data once, and records on', async () => {
    const uncaught = collectUncaught();
    const rig = startRecording();
    const game = (loop: typeof rig.loop) =>
      loop.tick$.pipe(
        map(({ index }) => (index ? new Date(index) : 0)),
        traced(loop, 'date'),
      );
    const { values } = record(game(rig.loop));
    rig.start();
    rig.frames(4);
    expect((await uncaught()).map(String)).toEqual([
      expect.stringContaining('traced("date"): value is'),
    ]);
    expect(playRecording(rig.recorder.save(), game)).toEqual(values);
  });

  it('hands the recording over for an uncaught error, and not for those just after it', () => {
    const onUncaught = vi.fn();
    const listeners = process.listenerCount('uncaughtExceptionMonitor');
    const rig = startRecording({ onUncaught });
    rig.start();
    rig.frames(3);
    const error = new Error('boom');
    for (let i = 0; i < 3; i++) process.emit('uncaughtExceptionMonitor', error);
    expect(onUncaught.mock.calls).toEqual([[rig.recorder.save(), error]]);
    rig.loop.dispose();
    expect(process.listenerCount('uncaughtExceptionMonitor')).toBe(listeners);
  });

  it('hands the recording over when an error ends the loop', () => {
    const onUncaught = vi.fn();
    const rig = startRecording({ onUncaught });
    record(rig.loop.tick$);
    rig.start();
    rig.frame(NaN);
    expect(String(onUncaught.mock.calls[0]![1])).toContain('reading must be a finite number');
  });

  it('leaves nothing on the loop, and still passes input and saves', async () => {
    const rig = startRecording();
    const { values } = record(rig.input$);
    const status = record(rig.recorder.status$);
    rig.start();
    rig.recorder.dispose();
    const text = rig.recorder.save();
    rig.send('KeyA', 1);
    rig.frames(2);
    expect([values.length, status.completed, rig.recorder.save()]).toEqual([1, true, text]);
    expect(loopOf(rig.loop).observers.all).toEqual([]);

    const loop = createLoop();
    const ref = (() => {
      const recorder = createRecorder(loop, { onUncaught() {} });
      recorder.dispose();
      return new WeakRef(recorder.status$);
    })();
    expect(await isCollected(ref)).toBe(true);
  });

  it.each<[string, (loop: Loop) => unknown]>([
    ['recordedValue', (loop) => recordedValue(loop, 'seed', () => 1)],
    ['recorded', (loop) => new Subject().pipe(recorded(loop, 'level')).subscribe()],
    ['traced', (loop) => loop.tick$.pipe(traced(loop, 'ticks')).subscribe()],
  ])('refuses a game that has used %s already', (_, use) => {
    const loop = createLoop();
    use(loop);
    expect(() => createRecorder(loop)).toThrow('createRecorder: the game has been made already');
    loop.dispose();
  });

  it('refuses what it cannot record', () => {
    const { loop, start } = startRecording();
    expect(() => createRecorder(loop)).toThrow('the loop has a recorder already');
    start();
    expect(() => createRecorder(loop)).toThrow('the loop has been started');
    const create = (options: object) => () => createRecorder(createLoop({ hz: 30 }), options);
    expect(create({ limit: 1 })).toThrow('unknown option "limit"');
    expect(create({ maxLength: 1e9 })).toThrow('maxLength must be at most 32000000');
    expect(create({ play: 'x' })).toThrow('createRecorder: line 1 of the recording');
    expect(create({ play: playRoughly(1, 5).text })).toThrow(
      "the loop's step must be the recording's",
    );
  });
});

describe('the option play', () => {
  it.each([30, 60, 144])(
    "plays in real time on the page's loop at %i fps, and records on",
    (fps) => {
      const { text, values } = playRoughly(7, 200);
      const rig = startRecording({ play: text });
      const status = record(rig.recorder.status$);
      const live = record(createGame(rig.loop, rig.input$));
      rig.start();
      let frames = 0;
      for (; status.values.at(-1)!.kind === 'playing'; frames++) {
        // The devices and the real sources are ignored meanwhile.
        rig.send('Space', frames % 2);
        outside.mail$.next({ gift: 99 });
        rig.frame(1000 / fps);
      }
      expect(live.values).toEqual(values);
      expect(frames / fps).toBeGreaterThan(3);
      expect(frames / fps).toBeLessThan(6);

      rig.loop.timeline('world').resume();
      outside.mail$.next({ gift: 42 });
      rig.frames(20);
      expect(live.values.slice(values.length).map(([, value]) => value)).toContain(42);
      expect(playRecording(rig.recorder.save(), createGame)).toEqual(live.values);
    },
  );

  it("waits while the page's own overlay pauses, and lifts the recorded overlay's pause", () => {
    const first = startRecording();
    first.start();
    first.frames(10);
    first.loop.pause('overlay 1');
    const rig = startRecording({ play: first.recorder.save() });
    rig.start();
    rig.frames(3);
    rig.loop.pause('overlay 1');
    const { tickIndex } = rig.loop;
    rig.frames(20);
    expect(rig.loop.tickIndex).toBe(tickIndex);
    rig.loop.resume('overlay 1');
    rig.frames(20);
    expect([rig.loop.paused, rig.loop.tickIndex > 10]).toEqual([false, true]);
  });

  it.each(['loop', 'world'])(
    "keeps the page's own pause of the %s from a game that is playing",
    async (name) => {
      const uncaught = collectUncaught();
      const game: typeof createGame = (loop, input$) => {
        loop.timeline('world').rate$.pipe(traced(loop, 'rate')).subscribe();
        return createGame(loop, input$);
      };
      const first = startRecording();
      const { values } = record(game(first.loop, first.input$));
      first.start();
      first.frames(30);

      const rig = startRecording({ play: first.recorder.save() });
      const live = record(game(rig.loop, rig.input$));
      const paused = name === 'loop' ? rig.loop : rig.loop.timeline(name);
      rig.start();
      rig.frames(5);
      paused.pause('pauseOnBlur 1');
      rig.frames(50);
      rig.loop.advance();
      expect(rig.loop.tickIndex).toBeLessThan(5);
      paused.resume('pauseOnBlur 1');
      rig.frames(30);
      expect(live.values.slice(0, values.length)).toEqual(values);
      expect(playRecording(rig.recorder.save(), game)).toEqual(live.values);
      expect(await uncaught()).toEqual([]);
    },
  );

  it('releases held keys at the end, and leaves the pointer where it is', () => {
    const first = startRecording();
    first.input$.subscribe();
    first.start();
    first.send('PointerX', 0.5);
    first.send('Space', 1);
    first.frames(3);
    const rig = startRecording({ play: first.recorder.save() });
    const { values } = record(rig.input$.pipe(map(({ control, value }) => `${control} ${value}`)));
    rig.start();
    rig.frames(10);
    expect(values).toEqual(['PointerX 0.5', 'Space 1', 'Space 0']);
  });

  it('reports where the game first differs, and hands over there', async () => {
    const uncaught = collectUncaught();
    const rig = startRecording({ play: playRoughly(7, 200).text });
    createGame(rig.loop, rig.input$, 2).subscribe();
    rig.start();
    rig.frames(100);
    expect(record(rig.recorder.status$).values).toEqual([{ kind: 'recording' }]);
    expect((await uncaught()).map(String)).toEqual([
      expect.stringContaining('createRecorder: the stream "x" first differs at tick'),
    ]);
  });
});
