// The whole game, with no page in it. view/ and ui/ show it, and headless.ts runs it in Node.
import type { Scene } from 'babylonjs';
import { BehaviorSubject, type Observable, switchMap } from 'rxjs';
import { createAim, createLocalPlayers, createStateMachine } from 'tickstream';
import type { Aim, ControlEvent, LocalPlayers, Loop, StateMachine, Timeline } from 'tickstream';
import { type Controls, SEATS } from './controls';
import { type Course, startCourse } from './rules/course';

export interface Game {
  /** Stands still while the menu is open. */
  readonly world: Timeline;
  readonly players: LocalPlayers<Controls>;
  /** Where the camera looks. The heroes run relative to it. */
  readonly aim: Aim;
  readonly mode: StateMachine<'playing' | 'paused' | 'won'>;
  /** The course that is being played, and a new one at each restart. */
  readonly course$: BehaviorSubject<Course>;
}

const START_AIM = { yaw: 0, pitch: -0.33 };

/**
 * @param scene - A scene with Havok enabled.
 * @param saved - Each seat's bindings, as the pause menu has saved them.
 */
export function startGame(
  loop: Loop,
  input: Observable<ControlEvent>,
  { scene, saved = [] }: { scene: Scene; saved?: readonly (string | null)[] },
): Game {
  // The menu pauses the world. The players are on the loop, so they are heard during a pause.
  const world = loop.timeline('world');
  const players = createLocalPlayers(loop, SEATS, { input, saved });
  const { actions } = players.join(0);
  const aim = createAim(world, actions, 'look', { ...START_AIM, minPitch: -1.1, maxPitch: -0.05 });

  const mode = createStateMachine(loop, {
    initial: 'playing',
    transitions: { playing: ['paused', 'won'], paused: ['playing', 'won'], won: ['playing'] },
  });
  mode.subscribe((now) => (now === 'paused' ? world.pause('menu') : world.resume('menu')));

  // All of a course hangs from one timeline. Disposing that timeline is all that a restart needs.
  const start = (): Course => startCourse(world.timeline('level'), { scene, players, aim });
  const course$ = new BehaviorSubject(start());
  course$.pipe(switchMap(({ events }) => events.on('won'))).subscribe(() => mode.go('won'));

  loop.ticks({ name: 'menu', phase: 'post' }).subscribe(() => {
    const inputs = players.current.map((player) => player.actions.current);
    if (inputs.some(({ restart }) => restart.pressed)) {
      course$.value.time.dispose();
      aim.set(START_AIM);
      course$.next(start());
      mode.go('playing');
    } else if (inputs.some(({ pause }) => pause.pressed) && mode.value !== 'won') {
      mode.go(mode.value === 'paused' ? 'playing' : 'paused');
    }
  });

  return { world, players, aim, mode, course$ };
}
