import { filter, Observable, share } from 'rxjs';
import {
  createActions,
  createStateMachine,
  withActions,
  type ControlEvent,
  type Loop,
  type StateMachine,
} from 'tickstream';
import { controls } from './controls';
import { createLevel, type Level } from './level';

export type State = 'menu' | 'playing' | 'paused' | 'over';

export interface Game {
  readonly state: StateMachine<State>;
  /** Each level, as it begins. Levels are played while this is subscribed. */
  readonly level$: Observable<Level>;
}

/**
 * The whole game, as a function of a loop and input. Pausing stops the level's timeline and not
 * the loop, so the same actions work the menus.
 */
export function createGame(
  loop: Loop,
  input: Observable<ControlEvent>,
  seed: number,
  isInspected: () => boolean = () => false,
): Game {
  const actions = createActions(loop, controls, { input });
  const state = createStateMachine<State>(loop, {
    initial: 'menu',
    transitions: {
      menu: ['playing'],
      playing: ['paused', 'over'],
      paused: ['playing'],
      over: ['playing'],
    },
  });

  // The menus read before the level does, so a press that pauses is not the level's too.
  loop
    .ticks({ name: 'menus', phase: 'input' })
    .pipe(withActions(actions))
    .subscribe(([, { start, pause }]) => {
      if (state.value === 'playing') {
        if (pause.pressed) state.go('paused');
      } else if (start.pressed || (pause.pressed && state.value === 'paused')) state.go('playing');
    });

  // When something else stops the loop, such as a lost focus, the game waits for the player.
  // Under the overlay it does not, or there would be nothing to step through.
  loop.rate$
    .pipe(filter((rate) => rate === 0 && !isInspected() && state.can('paused')))
    .subscribe(() => state.go('paused'));

  let played = 0;
  const play$ = new Observable<Level>((run) => {
    const world = loop.timeline('level');
    const level = createLevel(world, actions, seed + played++);
    run.add(
      state.subscribe((now) => (now === 'paused' ? world.pause('menu') : world.resume('menu'))),
    );
    run.add(level.lost$.subscribe(() => state.go('over')));
    run.next(level);
    // This is all that a restart takes: the next `timeline('level')` is a fresh one.
    return () => world.dispose();
  });

  return { state, level$: state.during(['playing', 'paused'], () => play$).pipe(share()) };
}
