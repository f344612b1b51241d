// A view, and the source of a recorded stream, run while a game is recorded and not when it is played.
import {
  BehaviorSubject,
  defer,
  filter,
  map,
  merge,
  mergeMap,
  Observable,
  of,
  share,
  Subject,
  switchMap,
  take,
} from 'rxjs';
import type { Loop } from 'tickstream';
import { recorded, recordedValue, traced } from 'tickstream/devtools';
import { createRandom } from 'tickstream/math';
import { checkFrameRates, playRecording } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { startRecording } from '../../recording/rig';

const RUNS = Number(process.env.RUNS ?? 100);

type Rig = ReturnType<typeof startRecording>;

function recordGame(game: (loop: Loop) => Observable<unknown>, play: (rig: Rig) => void) {
  const rig = startRecording({}, { step: 10 });
  const values: unknown[] = [];
  const subscription = game(rig.loop).subscribe((value) => values.push(value));
  rig.start();
  play(rig);
  const result = { text: rig.recorder.save(), values: [...values] };
  subscription.unsubscribe();
  rig.loop.dispose();
  return result;
}

let count = 0;
const click$ = new Subject<void>();
const jobOf = (loop: Loop) => defer(() => of(count++)).pipe(recorded(loop, 'job'));
const readOf = (loop: Loop) => defer(() => of(recordedValue(loop, 'job', () => count++)));
/** Hides from the recorder where a subscription leads. */
const opaque = <T>(source: Observable<T>) =>
  new Observable<T>((subscriber) => source.subscribe((value) => subscriber.next(value)));

describe.each([
  ['a subscription', jobOf],
  ['a read', readOf],
])('%s that no playback makes', (_, requestOf) => {
  it.each([
    ['directly', <T>(source: Observable<T>) => source],
    ['behind share', <T>(source: Observable<T>) => source.pipe(share())],
  ])('shifts no later one, if a source makes it %s', (__, wrap) => {
    const game = (loop: Loop) =>
      merge(
        wrap(click$.pipe(switchMap(() => requestOf(loop)))).pipe(recorded(loop, 'plan')),
        loop.tick$.pipe(switchMap(() => requestOf(loop))),
      );
    count = 0;
    const { text, values } = recordGame(
      game,
      ({ frames }) => (frames(1), click$.next(), frames(2)),
    );
    expect(values).toEqual([0, 1, 2, 3]);
    expect(playRecording(text, game)).toEqual([0, 1, 2, 3]);
    expect(playRecording(text, game, { verify: false })).toEqual([0, 1, 2, 3]);
    expect(checkFrameRates(game, { input: text })).toMatchObject({ count: 4, last: 3 });
  });

  const game = (loop: Loop) => loop.tick$.pipe(switchMap(() => requestOf(loop)));

  it('shifts no later one, if a view makes it in a frame', () => {
    count = 0;
    const { text } = recordGame(game, ({ loop, frames }) => {
      loop.frame$.pipe(switchMap(() => requestOf(loop))).subscribe();
      frames(3);
    });
    expect(playRecording(text, game)).toEqual([0, 2, 4]);
  });

  it("fails the playing if it cannot be told from the game's", () => {
    const { text } = recordGame(game, ({ loop, frames }) => {
      frames(2);
      game(loop).subscribe();
      frames(1);
    });
    expect(() => playRecording(text, game)).toThrow(
      '"job" at tick 2 cannot be matched: the recording has 2 there, with different results, and the game made 1',
    );
  });
});

it('passes over what a source subscribes to and traces in the same phase as the game', () => {
  const game = (loop: Loop) => {
    const inner$ = loop.tick$.pipe(switchMap(() => jobOf(loop).pipe(traced(loop, 'inner'))));
    return merge(
      inner$.pipe(recorded(loop, 'plan')),
      loop.tick$.pipe(switchMap(() => jobOf(loop))),
    );
  };
  count = 0;
  expect(playRecording(recordGame(game, ({ frames }) => frames(2)).text, game)).toEqual([
    0, 1, 2, 3,
  ]);
});

it('lets a view listen to the same hot stream as the game', () => {
  const mail$ = new Subject<number>();
  const game = (loop: Loop) => mail$.pipe(recorded(loop, 'mail'));
  const { text } = recordGame(
    (loop) => merge(game(loop), game(loop).pipe(take(1))),
    ({ frames }) => (mail$.next(1), frames(1), mail$.next(2)),
  );
  expect(playRecording(text, game)).toEqual([1, 2]);
});

describe('a stream that a source shares with the game', () => {
  const gameOn = (source: Observable<number>) => (loop: Loop) => {
    const shared$ = source.pipe(recorded(loop, 'mail'), share());
    return merge(
      shared$.pipe(
        map((value) => -value),
        recorded(loop, 'plan'),
      ),
      shared$,
    );
  };

  it('reaches the game', () => {
    const mail$ = new Subject<number>();
    const { text } = recordGame(gameOn(mail$), ({ frames }) => (frames(1), mail$.next(7)));
    expect(playRecording(text, gameOn(mail$))).toEqual(expect.arrayContaining([7, -7]));
  });

  it('fails the playing if the source alone got its first value', () => {
    const game = gameOn(new BehaviorSubject(1));
    const { text } = recordGame(game, ({ frames }) => frames(2));
    expect(() => playRecording(text, game)).toThrow(
      'the game\'s subscription to "mail" before the first tick is not in the recording',
    );
  });
});

describe('random games of nested and shared streams', () => {
  const pending: (() => void)[] = [];
  const later$ = new Observable<number>((subscriber) => {
    pending.push(() => (subscriber.next(count++), subscriber.complete()));
  });

  /** Each value has the number of its branch, since a replaced source may emit earlier in its phase. */
  function randomGame(seed: number, isEntangled: boolean) {
    return (loop: Loop): Observable<unknown> => {
      const random = createRandom(seed);
      const pick = <T>(items: readonly T[]): T => items[random.int(0, items.length - 1)]!;
      const requests = [jobOf(loop), later$.pipe(recorded(loop, 'job'))];
      if (isEntangled) requests.push(readOf(loop), requests[1]!.pipe(share()));
      const every = (period: number) =>
        filter(({ index }: { index: number }) => index % period === 0);
      const trigger = (isSource: boolean): Observable<unknown> =>
        pick<Observable<unknown>>([
          of(0),
          loop
            .ticks({ phase: pick(['input', 'logic', 'post'] as const) })
            .pipe(every(random.int(1, 5))),
          loop.frame$.pipe(every(random.int(2, 5))),
          isSource
            ? click$
            : click$.pipe(
                map(() => 0),
                recorded(loop, 'click'),
              ),
        ]);
      const branch = (depth: number, isSource: boolean): Observable<number> => {
        if (depth && random.int(0, 1)) {
          const source = branch(depth - 1, true);
          const wrapped = isEntangled
            ? pick([source, opaque(source), source.pipe(share())])
            : source;
          return wrapped.pipe(recorded(loop, pick(['plan', 'job'])));
        }
        const inner = pick(requests);
        return trigger(isSource).pipe(mergeMap(() => inner));
      };
      const branches = Array.from({ length: random.int(2, 4) }, () => branch(2, false));
      return merge(
        ...branches.map((each, i) => each.pipe(map((value) => `${i} ${loop.tickIndex} ${value}`))),
      );
    };
  }

  function play(seed: number, isEntangled: boolean): 'exact' | 'refused' {
    const game = randomGame(seed, isEntangled);
    const random = createRandom(seed + 1e6);
    pending.length = 0;
    const { text, values } = recordGame(game, ({ frame }) => {
      for (let i = 0; i < 30; i++) {
        if (!random.int(0, 3)) click$.next();
        while (pending.length && random.int(0, 2))
          pending.splice(random.int(0, pending.length - 1), 1)[0]!();
        frame(1000 / [30, 60, 144][seed % 3]!);
      }
    });
    let played: unknown[];
    try {
      played = playRecording(text, game);
    } catch (error) {
      expect((error as Error).message, `seed ${seed}`).toMatch(
        /cannot be matched|is not in the recording/,
      );
      return 'refused';
    }
    expect(played.map(String).sort(), `seed ${seed}`).toEqual(values.map(String).sort());
    return 'exact';
  }

  const seeds = Array.from({ length: RUNS }, (_, i) => i + 1);

  it('play exactly if they are only nested', () => {
    expect(seeds.filter((seed) => play(seed, false) !== 'exact')).toEqual([]);
  });

  it('play exactly or fail, if they share and read too', () => {
    expect(seeds.filter((seed) => play(seed, true) === 'exact').length).toBeGreaterThan(RUNS / 2);
  });
});
