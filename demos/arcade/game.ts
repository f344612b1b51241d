import { catchError, EMPTY, filter, map, merge, Observable, share, Subject } from 'rxjs';
import { switchMap, takeUntil, takeWhile } from 'rxjs';
import {
  createActions,
  createStateMachine,
  withActions,
  type ControlEvent,
  type Loop,
  type StateMachine,
  type Timeline,
} from 'tickstream';
import { recorded, recordedValue } from 'tickstream/devtools';
import type { Replay } from 'tickstream/sim';
import { controls } from './controls';
import { type Cabinet, coOp, type Play, solo, watch } from './modes';
import type { ArcadeEvent, State } from './rules/report';
import { traceGame } from './traces';

export type Screen = 'menu' | 'playing' | 'paused' | 'over';

/** All that the view gets of a game. The streams complete when `world` is disposed. */
export interface Showing {
  readonly mode: Play['mode'];
  /** The view's own time, which follows the pauses and the hit-stops. */
  readonly world: Timeline;
  readonly state$: Observable<State>;
  readonly event$: Observable<ArcadeEvent>;
  readonly caption$: Observable<string>;
}

export interface Arcade {
  readonly state: StateMachine<Screen>;
  /** What the rules report in each tick. Games are played while this is subscribed. */
  readonly report$: Observable<State>;
  /** Each game, as it begins. */
  readonly showing$: Observable<Showing>;
  /** Messages for the player. */
  readonly notice$: Observable<string>;
}

export interface GameOptions {
  /** The first game's seed; 1 by default. Each later game takes the next number. */
  seed?: number;
  /** Whether the overlay is open. */
  isInspected?: () => boolean;
}

const SAVE_KEY = 'tickstream arcade save';

/** The arcade without its view, in the form that `playRecording` and the checks take. */
export function createGame(loop: Loop, input: Observable<ControlEvent>): Observable<State> {
  return createArcade(loop, input).report$;
}

/**
 * All that is around the rules, as a function of a loop and input: the menus, the pause and the saved
 * game. Pausing stops the match and not the loop, so the same actions work the menus.
 *
 * All else that comes from the page passes `recorded` or `recordedValue`, so a recording has it too.
 */
export function createArcade(
  loop: Loop,
  input: Observable<ControlEvent>,
  { seed = 1, isInspected = () => false }: GameOptions = {},
): Arcade {
  const firstSeed = recordedValue(loop, 'seed', () => seed);
  const actions = createActions(loop, controls, { input });
  const state = createStateMachine<Screen>(loop, {
    initial: 'menu',
    transitions: {
      menu: ['playing'],
      playing: ['paused', 'over'],
      paused: ['playing', 'over'],
      over: ['playing'],
    },
  });
  const cabinet: Cabinet = {
    loop,
    actions,
    unpaused: (source) => state.during('playing', () => source),
  };
  const play$ = new Subject<Play>();
  const notice$ = new Subject<string>();
  let current: Play | undefined;
  let lastGame: Replay | undefined;
  let played = 0;

  const nextSeed = (): number => (firstSeed + played++) >>> 0;
  const begin = (play: Play): void => {
    state.go('playing');
    play$.next(play);
  };
  const tellFailure = (what: string, error: unknown): void => {
    // The library's messages start with the name of the call, which means nothing to a player.
    const reason = (error instanceof Error ? error.message : String(error)).replace(/^\S+: /, '');
    notice$.next(`${what}: ${reason}`);
  };

  const saveGame = (): void => {
    if (!current?.save) return notice$.next('Only a single player’s game can be saved.');
    try {
      // A recording that plays gets the outcome, and leaves the stored game alone.
      const text = current.save();
      recordedValue(loop, 'saving', () => localStorage.setItem(SAVE_KEY, text));
      notice$.next('Saved.');
    } catch (error) {
      tellFailure('The game could not be saved', error);
    }
  };
  // A save is loaded into a new match, so a bad one costs the game in progress nothing.
  const loadGame = (): void => {
    try {
      const saved = recordedValue(loop, 'saved game', () => localStorage.getItem(SAVE_KEY));
      if (saved === null) return notice$.next('There is no saved game yet.');
      begin(solo(cabinet, 0, saved));
      notice$.next('Loaded.');
    } catch (error) {
      tellFailure('The saved game could not be loaded', error);
    }
  };

  loop
    .ticks({ name: 'menus', phase: 'input', before: 'controls' })
    .pipe(withActions(actions))
    .subscribe(([, { start, pause, quit, save, load, ...choices }]) => {
      if (save.pressed) saveGame();
      else if (load.pressed) loadGame();
      else if (state.value === 'playing') {
        if (pause.pressed) state.go('paused');
      } else if (state.value === 'paused') {
        if (quit.pressed) state.go('over');
        else if (start.pressed || pause.pressed) state.go('playing');
      } else if (start.pressed) begin(solo(cabinet, nextSeed()));
      else if (choices.coOp.pressed) begin(coOp(cabinet, nextSeed()));
      else if (choices.replay.pressed && lastGame) begin(watch(cabinet, lastGame));
    });

  // When something else stops the loop, such as a lost focus, the game waits for the player.
  // Under the overlay it does not, or there would be nothing to step through.
  loop.rate$
    .pipe(
      filter((rate) => rate === 0 && !isInspected()),
      recorded(loop, 'interruption'),
      filter(() => state.can('paused')),
    )
    .subscribe(() => state.go('paused'));

  const show = (play: Play): Observable<Showing> =>
    new Observable<Showing>((run) => {
      current = play;
      const world = loop.timeline('view');
      const state$ = play.state$.pipe(
        map((states) => states.current),
        takeWhile(({ isLost }) => !isLost),
        catchError((error) => {
          tellFailure('The game has stopped', error);
          return EMPTY;
        }),
        takeUntil(world.disposed$),
        share(),
      );
      // An effect starts as soon as its event is known, though a rollback may yet take that back.
      const event$ = play.event$.pipe(
        filter(({ status, late }) => status === 'predicted' && !late),
        map(({ event }) => event),
        takeUntil(world.disposed$),
      );
      const caption$ = play.caption$.pipe(takeUntil(world.disposed$));

      run.next({ mode: play.mode, world, state$, event$, caption$ });
      run.add(
        state.subscribe((now) => (now === 'paused' ? world.pause('menu') : world.resume('menu'))),
      );
      run.add(
        state$.subscribe({
          next: ({ rate }) => (world.scale = rate),
          complete: () => state.go('over'),
        }),
      );
      run.add(() => {
        [current, lastGame] = [undefined, play.replay()];
        world.dispose();
        play.dispose();
      });
    }).pipe(takeUntil(state.leaving(['playing', 'paused'])));

  const showing$ = play$.pipe(switchMap(show), share());
  const report$ = merge(
    traceGame(loop, state, showing$),
    showing$.pipe(switchMap(({ state$ }) => state$)),
  );
  return { state, report$, showing$, notice$ };
}

/** The events of one type. */
export function eventsOf<Type extends ArcadeEvent['type']>(
  { event$ }: Showing,
  type: Type,
): Observable<Extract<ArcadeEvent, { type: Type }>> {
  return event$.pipe(
    filter((event): event is Extract<ArcadeEvent, { type: Type }> => event.type === type),
  );
}
