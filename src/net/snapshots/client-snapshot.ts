import { type RandomState, restoreRandom } from '../../math/random';
import type { GameEvent, Simulation } from '../../sim/definition';
import type { Lag } from '../../sim/input';
import { type SimulationRunner, RunnerSnapshot } from '../../sim/runner';
import type { PlainKeeper } from '../../sim/state';
import { diff, Encoded, malformed, readForeign } from '../wire';
import { readReturns, type Return, ReturnTracker } from './returns';

type ViewData = readonly [
  state: unknown,
  seated: readonly boolean[],
  random: RandomState | null,
  returns?: readonly Return[],
];

/** What one seat, or every seat, may see of one tick, as plain data. */
export class ClientSnapshot {
  /** By the tick of the base. Seats that share a view mostly share a base too. */
  readonly #deltas = new Map<number, Encoded>();

  constructor(
    readonly tick: number,
    readonly data: ViewData,
  ) {}

  /** The delta from an earlier view of the same seat's. */
  since(base: ClientSnapshot): Encoded {
    const delta = this.#deltas.get(base.tick) ?? new Encoded(diff(base.data, this.data));
    this.#deltas.set(base.tick, delta);
    return delta;
  }
}

/** One tick's state as a viewpoint sees it. The view is made only if it is to be sent. */
interface Seen<State> {
  readonly tick: number;
  readonly state: State;
  view?: ClientSnapshot;
}

/**
 * Follows a game as one seat may see it, or as all may if the game has no `view`. It looks at each
 * tick only through that view, so the returns that it reports give away nothing that is hidden.
 */
export class Viewpoint<State, Input, Event extends GameEvent> {
  readonly #tracker: ReturnTracker;
  #seen: Seen<State> | undefined;

  constructor(
    private readonly runner: SimulationRunner<State, Input, Event>,
    private readonly seat: number,
    private readonly revealRandom: boolean,
  ) {
    this.#tracker = new ReturnTracker(runner.game.hz);
  }

  /** Notes which entities have come and gone. Call it in every tick. */
  follow(): void {
    if (this.runner.game.entities) this.#look();
  }

  /** The runner's present, to be sent. */
  take(): ClientSnapshot {
    const { keeper, around } = this.runner;
    const seen = this.#look();
    if (seen.view) return seen.view;
    const state = (keeper as PlainKeeper<State>).liveToData(seen.state);
    const data = [state, around.seated, this.revealRandom ? around.random : null] as const;
    const { returns } = this.#tracker;
    return (seen.view = new ClientSnapshot(
      around.tick,
      returns.length ? [...data, returns] : data,
    ));
  }

  /** The lag with which to cast the seat's rays. */
  narrow(lag: Lag): Lag {
    return this.#tracker.narrow(lag);
  }

  #look(): Seen<State> {
    const { game, tick, state: whole } = this.runner;
    if (this.#seen?.tick === tick) return this.#seen;
    const state = game.view ? game.view(whole, this.seat) : whole;
    if (game.entities) this.#tracker.add(tick, game.entities(state));
    return (this.#seen = { tick, state });
  }
}

/** The entities that have lately come back, from a view that `readView` has accepted. */
export function returnsIn(view: unknown): readonly Return[] {
  return readReturns((view as readonly unknown[])[3]);
}

/** A view that came from a server, as a snapshot to load. A hidden generator is left as it is. */
export function readView<State, Input, Event extends GameEvent>(
  runner: SimulationRunner<State, Input, Event>,
  tick: number,
  data: unknown,
): RunnerSnapshot {
  const [state, seated, random]: unknown[] = Array.isArray(data) ? data : [];
  if (!Array.isArray(seated) || seated.length !== runner.game.seats) {
    throw malformed("a snapshot does not have this game's seats");
  }
  return readForeign('a snapshot', () => {
    const around = {
      tick,
      seated: seated.map(Boolean),
      random: random ? restoreRandom(random as RandomState).state : runner.around.random,
    };
    return new RunnerSnapshot(runner, around, runner.keeper.fromData(state));
  });
}

/** Views are cut from the state and sent as deltas, which hooks do not allow. */
export function requirePlainState(call: string, game: Simulation<unknown, unknown>): void {
  if (!game.save) return;
  throw new TypeError(
    `${call}: the game's state must be plain data or tables, but it has save and load hooks. ` +
      'Such a game runs under simulate and rollback',
  );
}
