// The steps with which a script plays one hero. They read the game, and send only control events.
import { concat, merge, type Observable, repeat } from 'rxjs';
import type { ControlEvent, ScriptSteps } from 'tickstream';
import type { Vec3 } from 'tickstream/math';
import type { Game } from '../game';
import type { Hero } from '../rules/state';

export type Step = Observable<never>;
type Button = 'jump' | 'dash' | 'attack' | 'rewind' | 'pause';

export interface Hands {
  readonly hero: () => Hero['character'];
  readonly hold: (button: Button, during: Observable<string>) => Observable<string>;
  readonly tap: (button: Button, duration?: number) => Step;
  /** Runs until the hero is within a distance of a point on the ground. */
  readonly go: (x: number, z: number, within?: number) => Step;
  readonly leap: (x: number, z: number) => Step;
  readonly combo: Step;
  /** Lets go of everything, as a step that has lost a race does not. */
  readonly rest: Step;
}

/** The first player has the keyboard and the on-screen stick, and the second has a pad. */
const DEVICES = [
  {
    x: 'ScreenX',
    y: 'ScreenY',
    jump: 'Space',
    dash: 'ShiftLeft',
    attack: 'KeyF',
    rewind: 'KeyR',
    pause: 'KeyP',
  },
  {
    x: 'Pad0LeftX',
    y: 'Pad0LeftY',
    jump: 'Pad0A',
    dash: 'Pad0B',
    attack: 'Pad0X',
    rewind: 'Pad0Y',
    pause: 'Pad0Start',
  },
];

export function createHands(
  game: Game,
  seat: number,
  { wait, until, act }: ScriptSteps,
  send: (event: ControlEvent) => void,
): Hands {
  const device = DEVICES[seat]!;
  const hero: Hands['hero'] = () => game.course$.value.heroes[seat]!.character;
  const values = new Map<string, number>();
  const set = (control: string, value: number): void => {
    if ((values.get(control) ?? 0) !== value) send({ control, value });
    values.set(control, value);
  };

  const hold = <T>(button: Button, during: Observable<T>): Observable<T> =>
    concat(
      act(() => set(device[button], 1)),
      during,
      act(() => set(device[button], 0)),
    );
  const tap: Hands['tap'] = (button, duration = 50) =>
    concat(hold(button, wait(duration)), wait(20));

  // This takes up on the stick for +z, so the camera must not be turned far.
  const go: Hands['go'] = (x, z, within = 0.3) =>
    until(() => {
      const [east, north] = [x - hero().position.x, z - hero().position.z];
      const gap = Math.hypot(east, north);
      const push = gap < within ? 0 : Math.min(1, 0.3 + gap) / gap;
      set(device.x, Math.round(20 * east * push) / 20);
      set(device.y, Math.round(20 * north * push) / 20);
      return gap < within;
    });

  return {
    hero,
    hold,
    tap,
    go,
    leap: (x, z) =>
      concat(
        merge(tap('jump', 380), go(x, z)),
        until(() => hero().isGrounded),
      ),
    combo: concat(tap('attack'), wait(130)).pipe(repeat(3)),
    rest: act(() => values.forEach((_, control) => set(control, 0))),
  };
}

/** Where the body of this name is. */
export function placeOf(game: Game, name: string): Vec3 {
  return [...game.course$.value.nodes].find((node) => node.name === name)!.position;
}
