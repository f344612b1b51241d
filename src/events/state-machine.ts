import {
  defaultIfEmpty,
  defer as stockDefer,
  distinctUntilChanged,
  EMPTY,
  filter,
  map,
  type Observable,
  type ObservableInput,
  of,
  Subscription,
  take,
  takeUntil,
} from 'rxjs';
import {
  changeOnce,
  createPiece,
  defer,
  pieceStream,
  requireCallback,
  switchMap,
} from '../internal/cells';
import { Emitter, Lifetime, ReentrancyQueue } from '../internal/emitter';
import {
  describe,
  fail,
  requireFunction,
  requireKnownOptions,
  requireObject,
  requireOneOf,
} from '../internal/validate';
import { afterCancellation, requireTimeSource, type TimeSource } from '../loop/core';

/** A move of a {@link StateMachine} from one state to another. */
export interface StateChange<State extends string> {
  readonly from: State;
  readonly to: State;
  /** The time of the machine's time source when `go` was called. */
  readonly time: number;
}

export interface StateMachineOptions<State extends string> {
  initial: NoInfer<State>;
  transitions: Transitions<State>;
}

/** A game's state. As a stream, the machine emits the current state and then each new one. */
export interface StateMachine<State extends string> extends Observable<State> {
  readonly value: State;
  /** Each change from now on. */
  readonly change$: Observable<StateChange<State>>;
  /** Whether the transitions allow `go(to)` now. */
  can(to: State): boolean;
  /**
   * Changes the state, or throws if the transitions do not allow it. The pipelines that are scoped
   * to the old state end before the new state is emitted. A change made by a listener waits for the
   * current one to finish. Going to the present state does nothing, unless its transitions list it.
   */
  go(to: State): void;
  /** Emits once: on leaving these states or on disposal, or at once when outside them. */
  leaving(states: State | readonly State[]): Observable<void>;
  /**
   * Starts a pipeline on each entry to these states, and unsubscribes it on leaving them.
   *
   *     state                           m---p------m--p----
   *     during('p', () => counting$)    -----0-1-2-----0-1-
   */
  during<T>(states: State | readonly State[], start: () => ObservableInput<T>): Observable<T>;
  /**
   * Ends the pipelines that are scoped to a state, and then completes the machine's streams. After
   * that, `go` does nothing.
   */
  dispose(): void;
}

interface SavedMachine<State> {
  readonly value: State;
  readonly isDisposed: boolean;
}

/**
 * Makes a state machine, whose states are the keys of `transitions`.
 *
 * @param time - A loop or timeline. Its time stamps the changes, and its disposal disposes the machine.
 *
 * @example
 * const game = createStateMachine(loop, {
 *   initial: 'menu',
 *   transitions: { menu: ['playing'], playing: ['paused'], paused: ['playing', 'menu'] },
 * });
 * game.during(['playing', 'paused'], playLevel).subscribe();
 * game.go('playing');
 */
export function createStateMachine<State extends string>(
  time: TimeSource,
  options: StateMachineOptions<State>,
): StateMachine<State> {
  const call = 'createStateMachine';
  const node = requireTimeSource(call, time);
  requireKnownOptions(call, options, ['initial', 'transitions']);
  const table = new TransitionTable(call, options.transitions);
  table.require(call, 'initial', options.initial);

  const lifetime = new Lifetime();
  /** Ends before `lifetime`, so that what is scoped to a state hears no completion as its cue. */
  const scopes = new Lifetime();
  const watch = new Subscription();
  const queue = new ReentrancyQueue();
  const exits = new Emitter<State>(scopes);
  const changes = new Emitter<StateChange<State>>(lifetime);
  const entries = new Emitter<State>();
  const cell = createPiece('stateMachine');
  const { host } = cell;
  const saved = cell.track((): SavedMachine<State> => ({
    value,
    isDisposed: !!scopes.closeReason,
  }));
  if (saved) table.require(call, 'the saved state', saved.value);
  if (saved?.isDisposed) for (const part of [scopes, lifetime]) part.end();
  let value: State = saved?.value ?? options.initial;
  /** The state that the machine will be in once the changes that are waiting have been made. */
  let pendingState = value;

  const state$ = lifetime
    .stream<State>((subscriber) => {
      entries.add(subscriber);
      queue.runNow(() => subscriber.next(value));
    })
    .pipe(distinctUntilChanged());
  const exit$ = exits.asObservable().pipe(takeUntil(node.disposal.at('cancel')));
  const change$ = pieceStream(host, 'change$', changes.asObservable());

  const can = (to: State): boolean => {
    requireCallback(host, 'machine.can');
    table.require('can', 'state', to);
    return !scopes.closeReason && table.allows(pendingState, to);
  };

  const go = (to: State): void => {
    requireCallback(host, 'machine.go');
    table.require('go', 'state', to);
    if (cell.isInert) return;
    if (!can(to)) {
      if (scopes.closeReason || to === pendingState) return;
      throw table.refusal('go', pendingState, to);
    }
    const change = { from: pendingState, to, time: time.time };
    pendingState = to;
    queue.run(() => {
      if (scopes.closeReason) return;
      value = to;
      exits.emit(to);
      changes.emit(change);
      entries.emit(to);
    });
  };

  const leaving: StateMachine<State>['leaving'] = (states) => {
    const scope = table.read('leaving', 'state', states);
    const leaving$ = stockDefer(() =>
      cell.isInert || scope.includes(value) ? exit$ : of(value),
    ).pipe(
      filter((state) => !scope.includes(state)),
      take(1),
      map(() => undefined),
      defaultIfEmpty(undefined),
    );
    return pieceStream(host, 'leaving', leaving$);
  };

  const during: StateMachine<State>['during'] = (states, start) => {
    const scope = table.read('during', 'state', states);
    requireFunction('during', 'start', start);
    const scoped = defer(start).pipe(takeUntil(leaving(scope)));
    const isInside$ = state$.pipe(
      map((state) => scope.includes(state)),
      distinctUntilChanged(),
    );
    return pieceStream(host, 'during', isInside$).pipe(
      switchMap((isInside) => (isInside ? scoped : EMPTY)),
    );
  };

  const end = (): void =>
    queue.run(() => {
      watch.unsubscribe();
      scopes.end();
      afterCancellation(() => lifetime.end());
    });
  watch.add(cell.subscribe(node.disposals('release'), { next: end }));
  const dispose = (): void => changeOnce(host, 'machine.dispose', end);
  const read = (): State => {
    requireCallback(host, 'machine.value');
    return value;
  };

  const machine = Object.assign(pieceStream(host, 'states', state$), {
    change$,
    can,
    go,
    leaving,
    during,
    dispose,
  });
  return Object.defineProperty(machine, 'value', { get: read }) as StateMachine<State>;
}

/** For each state, the states that may follow it. */
export type Transitions<State extends string> = Readonly<Record<State, readonly NoInfer<State>[]>>;

/** A checked copy of a machine's transitions. */
class TransitionTable<State extends string> {
  readonly #next = new Map<State, readonly State[]>();
  readonly #states: readonly State[];

  constructor(call: string, transitions: Transitions<State>) {
    requireObject(call, 'transitions', transitions);
    this.#states = Object.keys(transitions) as State[];
    for (const state of this.#states) {
      const [name, next] = [`transitions.${state}`, transitions[state]];
      if (!Array.isArray(next)) fail(call, name, 'an array of states', next);
      this.#next.set(state, this.read(call, name, next));
    }
  }

  /** Checks one state or several, and gives them as a list. */
  read(call: string, name: string, states: State | readonly State[]): readonly State[] {
    const list = [states].flat() as State[];
    for (const state of list) this.require(call, name, state);
    return list;
  }

  require(call: string, name: string, state: State): void {
    requireOneOf(call, name, state, this.#states);
  }

  allows(from: State, to: State): boolean {
    return this.#next.get(from)!.includes(to);
  }

  refusal(call: string, from: State, to: State): Error {
    const choices = this.#next.get(from)!.map(describe).join(', ') || 'no state';
    return new Error(`${call}: ${describe(from)} leads to ${choices}, not to ${describe(to)}`);
  }
}
