import { defer, filter, map, merge, NEVER, of, scan, Subject, switchMap, take, tap } from 'rxjs';
import { type Observable, takeUntil } from 'rxjs';
import type { ControlEvent } from 'tickstream';
import { button, clampDelta, createActions, type Loop, onTick, withActions } from 'tickstream';
import { recorded, recordedValue, traced } from 'tickstream/devtools';
import { afterTicks } from 'tickstream/jobs';
import { checkFrameRates, playRecording } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { createGame, outside, playRoughly, startRecording } from '../../recording/rig';
import { record } from '../../support/loops';

type Game = (loop: Loop, input$: Observable<ControlEvent>) => Observable<unknown>;

/** Records `game` while `play` drives it, and returns what it emitted then and when played again. */
function roundTrip(
  game: Game,
  play: (rig: ReturnType<typeof startRecording>) => void,
  loopOptions = {},
) {
  const rig = startRecording({}, { step: 10, ...loopOptions });
  const live = record(game(rig.loop, rig.input$));
  rig.start();
  play(rig);
  const text = rig.recorder.save();
  expect(playRecording(text, game)).toEqual(live.values);
  return { values: live.values, text };
}

describe('playRecording', () => {
  const seeds = Array.from({ length: Number(process.env.RUNS ?? 20) }, (_, i) => i + 1);
  it.each([30, 60, 144])('gives what a rough game emitted at %i fps', (fps) => {
    for (const seed of seeds) {
      const { text, values } = playRoughly(seed, 300, fps);
      expect(values.length).toBeGreaterThan(10);
      expect(playRecording(text, createGame), `seed ${seed}`).toEqual(values);
    }
  });

  it('waits for an async set-up', async () => {
    const { text, values } = playRoughly(1);
    const played = playRecording(text, async (loop, input$) => {
      await new Promise((resolve) => setTimeout(resolve));
      return createGame(loop, input$);
    });
    expect(await played).toEqual(values);
  });

  it("keeps the loop's settings, its pace and the exact readings", () => {
    const { values } = roundTrip(
      (loop) => merge(loop.frame$, loop.tick$, loop.dropped$),
      ({ frame }) => [16.6999999880791, 0.1 + 0.2, 900, -50, 1e-7, 33].forEach((d) => frame(d)),
      { maxDelta: 40, pace: clampDelta(100) },
    );
    expect(values).toContain(60);
  });

  it('plays a game that starts the loop itself', () => {
    const game = (loop: Loop) => (loop.start(), loop.tick$.pipe(map(({ index }) => index)));
    expect(roundTrip(game, ({ frames }) => frames(3)).values).toEqual([0, 1, 2]);
  });

  it('runs a step once, whether the game or the page asked for it', () => {
    const { values } = roundTrip(
      (loop, input$) => (input$.subscribe(() => loop.advance()), loop.tick$),
      ({ send, loop, frames }) => (frames(1), send('Period', 1), loop.advance(2), frames(1)),
    );
    expect(values).toHaveLength(5);
  });

  it('runs no step that the game asked for while a job held the tick', () => {
    const result$ = new Subject<number>();
    const { values } = roundTrip(
      (loop, input$) => {
        input$.subscribe(() => loop.advance());
        return result$.pipe(take(1), recorded(loop, 'job'), afterTicks(loop, 1));
      },
      ({ send }) => (send('Period', 1), result$.next(7), send('Period', 1)),
    );
    expect(values).toEqual([7]);
  });

  it('ends a frame where the page stopped the loop', () => {
    const { values } = roundTrip(
      (loop) => loop.frame$.pipe(map(() => loop.tickIndex)),
      ({ loop, frame, start }) => {
        loop.tick$.subscribe(({ index }) => index === 1 && loop.stop());
        frame(50);
        start();
      },
    );
    expect(values).toEqual([-1, 1, 4]);
  });

  it("gives a pad's press before the frame's ticks to a game with no slot in real time", () => {
    const { values } = roundTrip(
      (loop, input$) => {
        input$.subscribe(({ value }) => loop[value ? 'pause' : 'resume']());
        return loop.frame$.pipe(map(() => loop.tickIndex));
      },
      ({ loop, device, frames }) => {
        loop.real.ticks({ phase: 'input' }).subscribe(({ index }) => {
          if (index === 2 || index === 4) device.next({ control: 'PadA', value: +(index === 2) });
        });
        frames(5);
      },
    );
    expect(values).toEqual([-1, 0, 0, 0, 1, 2]);
  });

  it('keeps a stamp that is no number', () => {
    const events = [1001, null, '7', 1001].map((timeStamp) => ({
      control: 'A',
      value: 1,
      timeStamp,
    }));
    const { values } = roundTrip(
      (_, input$) => input$,
      ({ device }) => events.forEach((event) => device.next(event as ControlEvent)),
    );
    expect(values).toEqual(events);
  });

  it('gives back a pause that came and went between two frames', () => {
    const { values } = roundTrip(
      (loop) => loop.rate$,
      ({ loop, frames }) => (frames(2), loop.pause('away'), loop.resume('away'), frames(1)),
    );
    expect(values).toEqual([1, 0, 1]);
  });

  it('leaves to the game the changes of speed that the game makes', () => {
    const game =
      (follows: boolean): Game =>
      (loop, input$) => {
        const world = loop.timeline('world');
        if (follows) input$.subscribe(() => (world.scale = 2));
        else input$.subscribe();
        if (follows) loop.rate$.pipe(filter((rate) => !rate)).subscribe(() => world.pause());
        return world.rate$;
      };
    const { text, values } = roundTrip(game(true), ({ loop, send, frames }) => {
      send('KeyF', 1);
      loop.pause();
      loop.resume();
      frames(1);
    });
    expect(values.at(-1)).toBe(0);
    expect(playRecording(text, game(false), { verify: false })).toEqual([1, 0, 1]);
    expect(() => playRecording(text, game(false))).toThrow('"world" was scaled to 2');
  });

  it('keeps from the game the press whose DOM listener resumed it', () => {
    const { values } = roundTrip(
      (loop, input) => {
        const world = loop.timeline('world');
        const actions = createActions(loop, { fire: button(['Space']) }, { input });
        return world.tick$.pipe(
          withActions(actions),
          map(([, { fire }]) => [fire.pressed, fire.held]),
        );
      },
      (rig) => {
        rig.loop.timeline('world').pause('menu');
        rig.frames(2);
        Object.assign(globalThis, { event: { type: 'click', timeStamp: rig.now + 1 } });
        rig.loop.timeline('world').resume('menu');
        rig.send('Space', 1);
        Reflect.deleteProperty(globalThis, 'event');
        rig.frames(1);
      },
    );
    expect(values).toEqual([[false, true]]);
  });

  it('gives actions that are made later the controls that are down', () => {
    const { values } = roundTrip(
      (loop, input) => {
        createActions(loop, {}, { input });
        return loop.tick$.pipe(
          filter(({ index }) => index === 1),
          map(() => createActions(loop, { run: button(['KeyW']) }, { input })),
          switchMap((actions) => loop.tick$.pipe(withActions(actions))),
          map(([, { run }]) => [run.pressed, run.held]),
        );
      },
      ({ send, frames }) => (send('KeyW', 1), frames(3)),
    );
    expect(values).toEqual([[false, true]]);
  });

  it("keeps a pointer's position and finger", () => {
    const touch = { control: 'Touch', value: 1, x: 3.5, y: -0, finger: { id: 2, phase: 'down' } };
    const events = [touch, { ...touch, timeStamp: 1001 }, { control: 'é "a" b', value: 0.1 }];
    const { values } = roundTrip(
      (_, input$) => input$,
      ({ device }) => events.forEach((event) => device.next(event)),
    );
    expect(values).toEqual(events);
  });
});

describe('things from outside', () => {
  it('passes over the names inside a source, which a playback never reaches', () => {
    let count = 0;
    const { values } = roundTrip(
      (loop) => {
        const next = () => recordedValue(loop, 'count', () => count++);
        const job$ = defer(() => of(next())).pipe(recorded(loop, 'job'));
        const plan$ = job$.pipe(traced(loop, 'inner'), recorded(loop, 'plan'));
        return loop.tick$.pipe(
          switchMap(() => merge(plan$, job$)),
          map((job) => [job, recordedValue(loop, 'save', next), next()]),
        );
      },
      ({ frames }) => frames(1),
    );
    expect(values).toEqual([
      [0, 1, 2],
      [3, 4, 5],
    ]);
  });

  it('gives no release to a reader that leaves while a key is down', () => {
    const { values } = roundTrip(
      (loop, input$) =>
        input$.pipe(
          map(({ value }) => value),
          takeUntil(loop.tick$.pipe(filter(({ index }) => index === 2))),
        ),
      ({ send, frames }) => (send('KeyA', 1), frames(5)),
    );
    expect(values).toEqual([1]);
  });

  it('gives each subscription its own values, end and error, and leaves the source alone', () => {
    const jobs: Subject<unknown>[] = [];
    const game: Game = (loop) => {
      const job$ = defer(() => jobs[jobs.push(new Subject()) - 1]!).pipe(recorded(loop, 'job'));
      const seen = new Subject<unknown>();
      for (const name of ['first', 'second']) {
        job$.subscribe({
          next: (value) => seen.next([name, loop.tickIndex, value]),
          complete: () => seen.next([name, 'done']),
          error: (error: Error) => seen.next([name, error.name, error.message]),
        });
      }
      return seen;
    };
    const { values } = roundTrip(game, ({ frames }) => {
      frames(2);
      jobs[1]!.next(Float32Array.of(1, NaN));
      jobs[1]!.complete();
      frames(1);
      jobs[0]!.error(new RangeError('too far'));
    });
    expect(values).toEqual([
      ['second', 1, Float32Array.of(1, NaN)],
      ['second', 'done'],
      ['first', 'RangeError', 'too far'],
    ]);
    expect(jobs).toHaveLength(2);
  });

  it('gives back on subscription what came on subscription', () => {
    let next = 0;
    const game: Game = (loop) =>
      loop.tick$.pipe(
        switchMap(() => defer(() => of(next++, next++)).pipe(recorded(loop, 'cache'), take(1))),
      );
    expect(roundTrip(game, ({ frames }) => frames(2)).values).toEqual([0, 2]);
  });

  it('gives back in its phase what came inside a tick or a frame', () => {
    const engine$ = new Subject<string>();
    const game: Game = (loop) =>
      merge(
        engine$.pipe(recorded(loop, 'engine')),
        loop.ticks({ phase: 'logic' }).pipe(map(() => 'logic')),
        loop.ticks({ phase: 'post' }).pipe(map(() => 'post')),
        loop.frames({ phase: 'update' }).pipe(map(() => 'update')),
      );
    const { values } = roundTrip(game, ({ loop, frame }) => {
      loop.ticks({ phase: 'physics' }).subscribe(() => engine$.next('hit'));
      loop.frames({ phase: 'draw' }).subscribe(() => engine$.next('drawn'));
      frame(20);
    });
    expect(values.join(' ')).toBe('update logic hit post logic hit post update drawn');
  });

  it.each(['logic', 'post'] as const)(
    'gives back a reply from the %s phase that asked for it',
    (phase) => {
      const reply$ = new Subject<number>();
      const game: Game = (loop) =>
        loop.ticks({ phase }).pipe(switchMap(() => reply$.pipe(recorded(loop, 'reply'))));
      const { values, text } = roundTrip(game, ({ loop, frames }) => {
        loop.ticks({ phase }).subscribe(({ index }) => reply$.next(index));
        frames(3);
      });
      expect(values).toEqual([0, 1, 2]);
      expect(checkFrameRates(game, { input: text })).toMatchObject({ count: 3, last: 2 });
    },
  );

  it.each(['recorded', 'at once'])('holds the ticks that waited for a job, %s', (mode) => {
    const result$ = new Subject<number>();
    let isLive = true;
    const game: Game = (loop) => {
      const plain$ = isLive ? result$ : of(7);
      const job$ = mode === 'recorded' ? result$.pipe(recorded(loop, 'job')) : plain$;
      isLive = false;
      return merge(
        job$.pipe(afterTicks(loop, 2)),
        loop.frame$.pipe(map(() => `${loop.tickIndex}`)),
      );
    };
    const { values } = roundTrip(game, ({ frames }) => {
      frames(4);
      result$.next(7);
      result$.complete();
      frames(1);
    });
    expect(values).toEqual(['-1', '0', '0', '0', '0', 7, '4']);
  });

  it('gives back each result of recordedValue, and what it threw', () => {
    const stored = ['a', new TypeError('no storage'), null];
    const game: Game = (loop) =>
      loop.tick$.pipe(
        map(() => {
          try {
            return recordedValue(loop, 'slot', () => {
              const next = stored.shift();
              if (next instanceof Error) throw next;
              return next;
            });
          } catch (error) {
            return String(error);
          }
        }),
      );
    const { values, text } = roundTrip(game, ({ frames }) => frames(3));
    expect(values).toEqual(['a', 'TypeError: no storage', null]);
    expect(() => playRecording(text, (loop) => of(recordedValue(loop, 'sead', () => 1)))).toThrow(
      'recordedValue: the recording has no value named "sead"',
    );
  });
});

describe('checksums', () => {
  const counter =
    (step: (index: number) => number | undefined): Game =>
    (loop) =>
      loop.tick$.pipe(
        map(({ index }) => step(index)),
        filter((value) => value !== undefined),
        traced(loop, 'count'),
      );
  const recordCounter = () =>
    roundTrip(
      counter((i) => (i % 2 ? i : undefined)),
      ({ frames }) => frames(4, 20),
    ).text;

  it.each([
    [
      (i: number) => (i % 2 ? Math.min(i, 3) : undefined),
      'tick 5: it emitted 3, where the recording has another value',
    ],
    [
      (i: number) => (i % 2 || i === 2 ? i : undefined),
      'tick 2: it emitted 2, where the recording has none',
    ],
    [
      (i: number) => (i % 2 && i !== 3 ? i : undefined),
      'tick 3: it emitted no value, where the recording has one',
    ],
    [
      (i: number) => (i % 2 && i !== 7 ? i : undefined),
      'tick 7: it emitted no value, where the recording has one',
    ],
  ])('name the first tick and stream that differ (%#)', (step, message) => {
    const text = recordCounter();
    expect(() => playRecording(text, counter(step))).toThrow(
      `playRecording: the stream "count" first differs at ${message}`,
    );
    expect(playRecording(text, counter(step), { verify: false })).not.toEqual([1, 3, 5, 7]);
  });

  it('find a value of a stream that had none', () => {
    const { text } = roundTrip(
      counter(() => undefined),
      ({ frames }) => frames(3),
    );
    expect(() =>
      playRecording(
        text,
        counter((i) => i),
      ),
    ).toThrow('first differs at tick 0');
  });

  it('say so if nothing traces a stream', () => {
    expect(() => playRecording(recordCounter(), () => NEVER)).toThrow(
      'at tick 1: nothing has subscribed to it',
    );
  });

  it("are not repeated for a view's subscribers", () => {
    const rig = startRecording();
    const count$ = counter((i) => i)(rig.loop, rig.input$);
    count$.subscribe();
    count$.subscribe();
    rig.start();
    rig.frames(3);
    expect(
      playRecording(
        rig.recorder.save(),
        counter((i) => i),
      ),
    ).toEqual([0, 1, 2]);
  });

  it('name a tick that the loop runs in another frame', () => {
    const { text } = roundTrip(
      (loop) => loop.tick$,
      ({ frames }) => frames(4),
    );
    const scaled =
      (scale: number): Game =>
      (loop) =>
        loop.tick$.pipe(tap(() => (loop.scale = scale)));
    expect(() => playRecording(text, scaled(2))).toThrow('tick 2 comes in an earlier frame');
    expect(() => playRecording(text, scaled(0.5))).toThrow('tick 1 comes in a later frame');
  });

  it('allow a recording that was saved in the middle of a frame', () => {
    const rig = startRecording({}, { step: 10 });
    let text = '';
    counter((i) => i)(rig.loop, rig.input$).subscribe(
      (i) => i === 1 && (text = rig.recorder.save()),
    );
    rig.start();
    rig.frame(40);
    expect(
      playRecording(
        text,
        counter((i) => i),
      ),
    ).toEqual([0, 1, 2, 3]);
  });
});

describe('a game that fails', () => {
  it('throws, with the error as the cause', () => {
    const boom = new Error('boom');
    const game: Game = (loop, input$) =>
      input$.pipe(
        onTick(loop),
        tap(() => {
          throw boom;
        }),
      );
    const { text } = playRoughly(1);
    expect(() => playRecording(text, game, { verify: false })).toThrow(
      expect.objectContaining({ cause: boom, message: expect.stringContaining('boom') }),
    );
  });

  it('throws if it ignores the input, or returns no stream', () => {
    const { text } = playRoughly(1);
    const play = (game: unknown) => () => playRecording(text, game as Game, { verify: false });
    expect(play((loop: Loop) => loop.tick$)).toThrow('nothing subscribed to input$');
    expect(play(() => ({}))).toThrow('playRecording: what game returns must be an Observable');
  });
});

describe('checkFrameRates', () => {
  function recordPlay() {
    const rig = startRecording({}, { hz: 50 });
    outside.seed = 5;
    const { values } = record(createGame(rig.loop, rig.input$));
    rig.start();
    for (let i = 0; i < 60; i++) {
      if (i % 7 === 0) rig.send('Space', (i / 7) % 2, i % 30);
      if (i % 11 === 0) rig.send('PadLeftX', i / 60, 25);
      if (i === 20) outside.mail$.next({ gift: 4 });
      if (i === 30) rig.loop.timeline('world').scale = 0.5;
      if (i === 40) {
        rig.loop.pause();
        rig.send('Space', 1);
        rig.frames(3);
        rig.loop.resume();
      }
      rig.frame(i === 50 ? 600 : 33);
    }
    outside.seed = -1;
    return { input: rig.recorder.save(), values };
  }

  it('takes a recording as its input, and gives the recorded results at every rate', () => {
    const { input, values } = recordPlay();
    const { count, last } = checkFrameRates(createGame, { input });
    expect({ count, last }).toEqual({ count: values.length, last: values.at(-1) });
  });

  it.each([2, 6])(
    "gives a job's result that came after %i frames, just before its tick",
    (late) => {
      const result$ = new Subject<number>();
      const game: Game = (loop) =>
        result$.pipe(
          take(1),
          recorded(loop, 'job'),
          afterTicks(loop, 3),
          map((result) => [loop.tickIndex, result]),
        );
      const { text } = roundTrip(game, ({ frames }) => (frames(late), result$.next(7), frames(2)));
      expect(checkFrameRates(game, { input: text })).toMatchObject({ count: 1, last: [2, 7] });
    },
  );

  it('finds a rule that depends on the frame rate', () => {
    const game: Game = (loop, input$) => {
      let presses = 0;
      input$.subscribe(() => presses++);
      return loop.tick$.pipe(scan((sum) => sum + presses, 0));
    };
    expect(() => checkFrameRates(game, { input: recordPlay().input })).toThrow('first differ');
  });
});
