// What a page does to the loop, beside the game: pauses, scales, steps, stops and starts.
import { catchError, filter, map, merge, NEVER, type Observable, of, take, timer } from 'rxjs';
import {
  button,
  type ControlEvent,
  createActions,
  type Loop,
  onFrame,
  withActions,
} from 'tickstream';
import { recorded, traced } from 'tickstream/devtools';
import { afterTicks } from 'tickstream/jobs';
import { createRandom } from 'tickstream/math';
import { checkFrameRates, marbles, playRecording, writeTest } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { startRecording } from '../../recording/rig';
import { record } from '../../support/loops';

const RUNS = Number(process.env.RUNS ?? 30);

type Rig = ReturnType<typeof startRecording>;
type Game = (loop: Loop, input$: Observable<ControlEvent>) => Observable<unknown>;

function recordGame(game: Game, play: (rig: Rig) => void) {
  const rig = startRecording({}, { step: 10 });
  const { values } = record(game(rig.loop, rig.input$));
  rig.start();
  play(rig);
  const result = { text: rig.recorder.save(), values: [...values] };
  rig.loop.dispose();
  return result;
}

const game: Game = (loop, input) => {
  const world = loop.timeline('world');
  const actions = createActions(world, { fire: button(['Space']) }, { input });
  return merge(
    world.tick$.pipe(
      withActions(actions),
      map(([{ index, delta }, { fire }]) => [index, delta, fire.pressed]),
    ),
    loop.frame$.pipe(map(({ alpha }) => [loop.tickIndex, alpha])),
  );
};
const tick2 = (loop: Loop) => loop.tick$.pipe(filter(({ index }) => index === 2));

describe("a view's change of speed", () => {
  const moments: [string, (rig: Rig) => Observable<unknown>][] = [
    ['a tick', ({ loop }) => tick2(loop)],
    ['a timer', ({ loop }) => timer(25, loop.scheduler)],
    ['a frame', ({ loop }) => loop.frame$],
    ['a tick of real time', ({ loop }) => loop.real.tick$],
    ['the last phase of real time', ({ loop }) => loop.real.ticks({ phase: 'post' })],
    ['a timer of real time', ({ loop }) => timer(50, loop.real.scheduler)],
    ['the news of a stall', ({ loop }) => loop.dropped$],
    ['a reaction to input', ({ input$ }) => input$],
  ];
  const changes = [(loop: Loop) => loop.pause(), (loop: Loop) => (loop.scale = 0.5)];

  it.each(moments)('is given back to the loop from %s', (moment, momentOf) => {
    for (const change of changes) {
      const { text, values } = recordGame(game, (rig) => {
        const { loop, frames, send } = rig;
        let hasChanged = false;
        momentOf(rig)
          .pipe(take(1))
          .subscribe(() => (change(loop), (hasChanged = true)));
        frames(2, 45);
        send('Space', 1);
        frames(2, 400);
        loop.resume();
        frames(2, 45);
        expect(hasChanged).toBe(true);
      });
      expect(playRecording(text, game, { viewPauses: true })).toEqual(values);
      expect(playRecording(text, game, { viewPauses: true, verify: false })).toEqual(values);
      // The same recording could be of a game that has since lost that rule.
      if (moment === 'a frame') expect(playRecording(text, game)).toEqual(values);
      else
        expect(() => playRecording(text, game)).toThrow(/the loop was (paused|scaled).*viewPauses/);
    }
  });

  it('does not stand in for a pause that the game has lost', () => {
    const pausing =
      (pause: (loop: Loop) => void): Game =>
      (loop) => (tick2(loop).subscribe(() => pause(loop)), loop.rate$.pipe(traced(loop, 'rate')));
    const [whole, broken] = [pausing((loop) => loop.pause()), pausing(() => {})];
    const { text } = recordGame(whole, ({ loop, frames }) => {
      frames(5);
      loop.resume();
      frames(3);
    });
    expect(playRecording(text, whole)).toEqual([1, 0, 1]);
    expect(playRecording(text, broken, { verify: false })).toEqual([1]);
    expect(() => playRecording(text, broken)).toThrow('the loop was paused at tick 2');
    expect(writeTest(text, whole, { from: 1, to: 4 })).not.toContain('viewPauses');
    expect(writeTest(text, broken, { from: 1, to: 4, viewPauses: true })).toContain(
      'tick: 1, viewPauses: true',
    );

    const play = (played: Game, viewPauses: boolean) =>
      marbles(
        'output rate  a--',
        ({ loop, output }) => output('rate', loop.rate$.pipe(filter((rate) => !rate)), { a: 0 }),
        { after: { recording: text, game: played, tick: 2, viewPauses } },
      );
    play(whole, false);
    play(broken, true);
    expect(() => play(broken, false)).toThrow('rate');
  });

  const slowWorld = (when: (loop: Loop) => Observable<unknown>) =>
    recordGame(game, ({ loop, frames }) => {
      when(loop).subscribe(() => (loop.timeline('world').scale = 0.5));
      frames(3, 25);
    });

  it('is given back to a child timeline from a frame', () => {
    const { text, values } = slowWorld((loop) => tick2(loop).pipe(onFrame(loop)));
    expect(values).toContainEqual([6, 5, false]);
    expect(playRecording(text, game)).toEqual(values);
  });

  it('fails the playing if it is to a child timeline in a tick, as a lost rule would be', () => {
    expect(() => playRecording(slowWorld(tick2).text, game)).toThrow(
      'the timeline "world" was scaled to 0.5 at tick 2 in the recording, and not by the played game',
    );
  });

  it("does not repeat the game's own, or overrule a changed one", () => {
    const scaling =
      (scale: number): Game =>
      (loop) => (tick2(loop).subscribe(() => (loop.scale = scale)), loop.rate$);
    const { text } = recordGame(scaling(2), ({ frames }) => frames(5));
    expect(playRecording(text, scaling(2))).toEqual([1, 2]);
    expect(playRecording(text, scaling(3), { verify: false, viewPauses: true })).toEqual([1, 3]);
  });
});

describe('a job that times out', () => {
  const waiting: Game = (loop, input$) =>
    merge(
      NEVER.pipe(
        recorded(loop, 'job'),
        afterTicks(loop, 3, { timeout: 100 }),
        catchError(() => of('late')),
      ),
      loop.tick$.pipe(
        withActions(createActions(loop, { fire: button(['Space']) }, { input: input$ })),
        filter(([, { fire }]) => fire.pressed),
        map(() => 'fire'),
      ),
    ).pipe(map((value) => [loop.tickIndex, value]));

  it("does so for a page's steps as it did", () => {
    const { text, values } = recordGame(waiting, ({ loop, frames }) => {
      loop.pause();
      for (let i = 0; i < 12; i++) {
        loop.advance();
        frames(2);
      }
    });
    expect(values).toEqual([[2, 'late']]);
    expect(playRecording(text, waiting)).toEqual(values);
  });

  it.each([0, 4])('does so in checkFrameRates, with a press after %i frames', (before) => {
    const { text, values } = recordGame(waiting, ({ frames, send }) => {
      frames(before);
      send('Space', 1);
      frames(20);
    });
    expect(values).toContainEqual([2, 'late']);
    expect(checkFrameRates(waiting, { input: text })).toMatchObject({ count: 2, last: values[1] });
  });
});

it.each(['view', 'game'])(
  'plays any order of stops, starts, steps, presses and pauses by the %s',
  (pauser) => {
    const changeSpeeds = (loop: Loop, random: ReturnType<typeof createRandom>) => {
      for (const moment$ of [loop.tick$, loop.frame$, loop.real.tick$] as Observable<unknown>[]) {
        moment$.subscribe(() => {
          if (!random.int(0, 20)) loop.scale = random.int(1, 8) / 4;
          if (!random.int(0, 20)) loop.pause('menu');
          else if (!random.int(0, 3)) loop.resume('menu');
        });
      }
    };
    let seed = 0;
    const restarting: Game = (loop, input$) => {
      if (pauser === 'game') changeSpeeds(loop, createRandom(seed + 1000));
      input$.subscribe(({ control }) => {
        if (control === 'KeyR') {
          loop.stop();
          loop.start();
        }
        if (control === 'KeyR' || control === 'KeyS') loop.advance();
      });
      return game(loop, input$);
    };
    for (seed = 1; seed <= RUNS; seed++) {
      const random = createRandom(seed);
      const { text, values } = recordGame(restarting, ({ loop, send, frame }) => {
        if (pauser === 'view') changeSpeeds(loop, random);
        const moves = [
          () => send('Space', random.int(0, 1), random.int(0, 20)),
          () => send('Space', random.int(0, 1), random.int(0, 20)),
          () => send(random.int(0, 1) ? 'KeyR' : 'KeyS', 1),
          () => loop.stop(),
          () => loop.start(),
          () => loop.advance(),
          () => frame(random.int(3, 40)),
          () => frame(random.int(3, 40)),
        ];
        for (let i = 0; i < 150; i++) moves[random.int(0, moves.length - 1)]!();
      });
      const viewPauses = pauser === 'view';
      expect(playRecording(text, restarting, { viewPauses }), `seed ${seed}`).toEqual(values);
    }
  },
);
