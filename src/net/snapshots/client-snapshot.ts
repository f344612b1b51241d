import { isPlainObject } from '../../internal/data';
import { type RandomState, restoreRandom } from '../../math/random';
import type { Simulation, ValidatedSimulation } from '../../sim/definition';
import { type Item, loadPartialState, rulesOf, type Selection } from '../../sim/replication';
import { RunnerSnapshot, type SimulationRunner } from '../../sim/runner';
import { diff, Encoded, malformed, readUntrusted } from '../wire';
import { readReturns, type Return } from './return-tracker';
import { type KnownInput, readKnownInputs, type RevealedInputs } from './revealed-inputs';
import { packRules, unpackRules } from './rules-data';

/**
 * A snapshot on the wire. It is a list, so that field names cost no bytes. With a fifth element,
 * `diff` would no longer take it for a tuple, so a game's rules and inputs share the fourth.
 */
type ViewData = readonly [
  state: unknown,
  seated: readonly boolean[],
  random: RandomState | null,
  rest?: readonly Return[] | ViewExtras,
];

export interface ViewExtras {
  readonly returns: readonly Return[];
  readonly rules?: unknown;
  readonly inputs?: RevealedInputs | undefined;
  readonly away?: readonly number[] | undefined;
}

/** Numbers the snapshots, so that one can name its base without keeping that in memory. */
let lastSerial = 0;
/** The usual delta of a game whose moving parts are all in `replicate`. */
let noChange: Encoded | undefined;

/** One tick as plain data, cut to what one seat, or every seat, may see. */
export class ClientSnapshot {
  /** The deltas made so far. Seats that share a view mostly share a base too. */
  #deltas: { readonly baseSerial: number; readonly delta: Encoded }[] | undefined;
  readonly #serial = ++lastSerial;

  /** @param selection - The items of the collections in `replicate`, which `data` leaves empty. */
  constructor(
    readonly tick: number,
    readonly data: ViewData,
    readonly selection?: Selection,
  ) {}

  /** Returns the delta from an earlier snapshot. */
  deltaFrom(base: ClientSnapshot): Encoded {
    const baseSerial = base.#serial;
    const deltas = (this.#deltas ??= []);
    for (const known of deltas) if (known.baseSerial === baseSerial) return known.delta;
    const edits = diff(base.data, this.data);
    const isEmpty = Array.isArray(edits) && !edits.length;
    const delta = isEmpty ? (noChange ??= new Encoded(edits)) : new Encoded(edits);
    deltas.push({ baseSerial, delta });
    return delta;
  }
}

/** A snapshot with nothing left out, for a peer that runs the whole game. `readView` reads it. */
export function wholeView(
  runner: SimulationRunner,
  { meta, saved, rules }: RunnerSnapshot,
): unknown {
  const data = [runner.store.toData(saved), meta.seated, meta.random] as const;
  return withRest(data, {
    returns: [],
    rules: rules && packRules(rules, meta.tick, runner.game.hz),
  });
}

export function withRest(
  data: readonly [unknown, readonly boolean[], RandomState | null],
  { returns, rules, inputs, away }: ViewExtras,
): ViewData {
  if (!rules && !inputs && !away) return returns.length ? [...data, returns] : data;
  const given = Object.entries({ rules, inputs, away }).filter(([, value]) => value);
  return [...data, { returns, ...Object.fromEntries(given) }];
}

/** The entities that have lately come back, from a view that `readView` has accepted. */
export function returnsIn(view: unknown): readonly Return[] {
  return readReturns(fieldsOf(view).returns);
}

/** The players' latest inputs, as far as a view reveals them. */
export function inputsIn(game: ValidatedSimulation, view: unknown): readonly KnownInput[] {
  const { inputs, away } = fieldsOf(view);
  return readKnownInputs(game, inputs, away);
}

/**
 * Checks a view that came from a server, and makes it a snapshot that the runner can load. If the
 * view hides the random generator, the runner's own is kept.
 *
 * @param seat - A client's seat, or 'spectator'. A spectator's snapshot has no rules, so it can be
 * read and not loaded. Undefined for a peer, which runs the whole game.
 * @param items - The items of the collections in `replicate`, for a client of such a game.
 */
export function readView(
  runner: SimulationRunner,
  tick: number,
  data: unknown,
  seat?: number | 'spectator',
  items?: readonly (readonly Item[])[],
): RunnerSnapshot {
  const { state, seated, random, rules } = fieldsOf(data);
  if (!Array.isArray(seated) || seated.length !== runner.game.seats) {
    throw malformed("a snapshot does not have this game's seats");
  }
  return readUntrusted('a snapshot', () => {
    const meta = {
      tick,
      seated: seated.map(Boolean),
      random: random ? restoreRandom(random as RandomState).state : runner.meta.random,
    };
    const savedRules =
      seat === 'spectator' ? undefined : unpackRules(rules, runner.game, meta, seat);
    const { game, store } = runner;
    let saved: unknown;
    if (items) saved = loadPartialState(store, rulesOf(game.replicate), state, items);
    else saved = seat === undefined ? store.fromData(state) : store.fromSent(state);
    return new RunnerSnapshot(runner, meta, saved, savedRules);
  });
}

/** Names the parts of a `ViewData` that has not been checked yet. */
function fieldsOf(
  data: unknown,
): Record<'state' | 'seated' | 'random' | 'returns' | 'rules' | 'inputs' | 'away', unknown> {
  const [state, seated, random, rest]: unknown[] = Array.isArray(data) ? data : [];
  const extras: Record<string, unknown> = isPlainObject(rest) ? rest : { returns: rest };
  const { returns, rules, inputs, away } = extras;
  return { state, seated, random, returns, rules, inputs, away };
}

/**
 * Refuses a game with `save` and `load` hooks and no `sync`. What `save` returns cannot be cut into
 * views, and is too large to send many times a second.
 */
export function requirePlainState(call: string, game: Simulation<unknown, unknown>): void {
  if (!game.save || game.sync) return;
  throw new TypeError(
    `${call}: the game's state must be plain data or tables, but it has save and load hooks. ` +
      'Give it sync hooks too, which say what a server sends',
  );
}
