import { type RandomState, restoreRandom } from '../math';
import type { PlainKeeper } from '../sim/plain-keeper';
import { type RunnerNode, SnapshotNode } from '../sim/runner';
import type { GameEvent, Simulation } from '../sim/simulation';
import { Encoded } from './codec-list';
import { diff } from './delta';
import { malformed, readForeign } from './messages';

type ViewData = readonly [state: unknown, seated: readonly boolean[], random: RandomState | null];

/** What one seat, or every seat, may see of one tick, as plain data. */
export class View {
  /** By the tick of the base. Seats that share a view mostly share a base too. */
  readonly #deltas = new Map<number, Encoded>();

  constructor(
    readonly tick: number,
    readonly data: ViewData,
  ) {}

  /** The delta from an earlier view of the same seat's. */
  since(base: View): Encoded {
    const delta = this.#deltas.get(base.tick) ?? new Encoded(diff(base.data, this.data));
    this.#deltas.set(base.tick, delta);
    return delta;
  }
}

/** The runner's present as a seat may see it. */
export function takeView<State, Input, Event extends GameEvent>(
  runner: RunnerNode<State, Input, Event>,
  seat: number,
  revealRandom: boolean,
): View {
  const { game, state, around } = runner;
  const seen = game.view ? game.view(state, seat) : state;
  const data = (runner.keeper as PlainKeeper<State>).liveToData(seen);
  return new View(around.tick, [data, around.seated, revealRandom ? around.random : null]);
}

/** A view that came from a server, as a snapshot to load. A hidden generator is left as it is. */
export function readView<State, Input, Event extends GameEvent>(
  runner: RunnerNode<State, Input, Event>,
  tick: number,
  data: unknown,
): SnapshotNode {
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
    return new SnapshotNode(runner, around, runner.keeper.fromData(state));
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
