// A way through the whole level, for the tests, and for those who would rather watch.
import { concat, defer, merge, type Observable, of, race, repeat } from 'rxjs';
import { type ControlEvent, type Loop, script, type ScriptSteps } from 'tickstream';
import type { Game } from '../game';
import { ARENA, FERRY } from '../rules/layout';
import { groundDistance } from '../rules/vectors';
import { createHands, type Hands, placeOf, type Step } from './hands';

/** Emits the name of each part of the level as it gets there, and completes on the win. */
export function autopilot(
  loop: Loop,
  game: Game,
  send: (event: ControlEvent) => void,
): Observable<string> {
  const slot = { name: 'autopilot', phase: 'post', after: 'menu' } as const;
  return script(loop, slot, (steps) => {
    const { wait, until, act } = steps;
    const [first, second] = [0, 1].map((seat) => createHands(game, seat, steps, send)) as [
      Hands,
      Hands,
    ];
    const { hero, hold, tap, go, leap, combo } = first;
    const after = (duration: number, part: string): Observable<string> =>
      concat(wait(duration), of(part));
    const look = (pixels: number): Step => act(() => send({ control: 'MouseX', value: pixels }));
    const crateIsAtWall = until(() => placeOf(game, 'heavy crate').z > 13.2);
    const ferryIs = (test: (z: number) => boolean): Step =>
      until(() => test(placeOf(game, 'ferry').z));
    const slabIs = (test: (y: number) => boolean): Step =>
      until(() => test(placeOf(game, 'slab').y));

    const garden = concat(
      after(500, 'garden'),
      concat(tap('pause'), after(50, 'menu'), wait(100), tap('pause')),
      concat(look(-100), go(-3.4, 1), look(100)),
      concat(go(-3.4, 3.7), merge(combo, after(280, 'combo')), wait(400)),
      hold('rewind', go(0, 4)),
      concat(go(0, 7.5), race(go(0, 13), crateIsAtWall), of('crate')),
      concat(go(0, 11.2), leap(0, 13.2), leap(0, 15.5)),
    );
    const stones = concat(
      concat(go(-1.5, 21.6), leap(-1.5, 26), go(0, 28.2), merge(leap(1, 32), after(450, 'jump'))),
      // The hero runs off the edge before this jump, which therefore needs coyote time.
      race(
        go(1, 46),
        until(() => !hero().isGrounded),
      ),
      merge(leap(0, 44), concat(wait(380), tap('dash'), of('dash'))),
    );
    const platforms = concat(
      concat(
        go(0, 49.8),
        ferryIs((z) => z < FERRY.from.z + 0.1),
        go(0, 53),
      ),
      concat(
        after(1200, 'ferry'),
        ferryIs((z) => z > FERRY.to.z - 0.1),
      ),
      concat(go(0, 62.6), leap(0, 66), after(300, 'turntable'), go(0, 72), leap(0, 76)),
    );
    const slab = concat(
      concat(
        slabIs((y) => y > 3.5 && y < 4.6),
        leap(0, 105.8),
      ),
      hold(
        'rewind',
        concat(
          after(900, 'rewind'),
          slabIs((y) => y > 10.6),
          go(0, 110),
        ),
      ),
    );
    const join = concat(
      act(() => send({ control: 'Pad0Connected', value: 1 })),
      concat(
        second.tap('jump'),
        merge(go(-1, 112), second.go(1.5, 112)),
        second.tap('jump', 200),
        of('second player'),
      ),
    );
    const boss = race(
      merge(fight(game, first, -1, steps), fight(game, second, 1, steps)),
      until(() => game.course$.value.boss.health === 0),
    );

    return concat(
      concat(garden, stones, platforms, go(0, 85), of('slow zone'), go(0, 102.8), slab, join, boss),
      concat(
        first.rest,
        second.rest,
        until(() => game.mode.value === 'won'),
        of('won'),
      ),
    );
  });
}

/** Circles in one half of the arena. When the bell is dazed, jumps over its ring and strikes. */
function fight(game: Game, hands: Hands, side: number, { until }: ScriptSteps): Step {
  const { hero, go, tap, combo, rest } = hands;
  const { z } = ARENA.center;
  const bell = placeOf(game, 'bell');
  const isDazed = (): boolean => game.course$.value.boss.mood === 'dazed';
  const circle = concat(go(6 * side, z - 4), go(6 * side, z + 2), go(side, z + 2), go(side, z - 4));
  const isNear = until(() => groundDistance(hero().position, bell) < 5);
  return concat(
    race(circle.pipe(repeat()), until(isDazed)),
    merge(
      defer(() => go(bell.x, bell.z, 2.5)),
      concat(isNear, tap('jump', 300)),
    ),
    race(
      combo.pipe(repeat()),
      until(() => !isDazed()),
    ),
    rest,
  ).pipe(repeat());
}
