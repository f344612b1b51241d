import { fail, requireObject, requireString, requireWhole } from '../../internal/validate';
import { LoopObservers } from '../../loop/schedule';
import { hashTree } from '../../math/hash';
import { createRandom, type Random, type RandomState, restoreRandom } from '../../math/random';
import { type CommandOutcome, isRefusal, unpackData } from '../commands';
import {
  type Context,
  type GameEvent,
  hasView,
  requireSeat,
  type ValidatedSimulation,
} from '../definition';
import { type Entity, type Hit, Hitboxes, type Ray, RayCaster } from '../entities';
import {
  hasCommands,
  type Lag,
  type PackedCommand,
  type PackedData,
  type TickInput,
  withServerCommands,
} from '../input';
import { hasRules, RulesRunner, type SavedRules } from '../rules';
import { CustomStateStore, PlainStateStore, type StateStore } from '../state';
import { WITHHELD_SETTINGS, withoutCreate } from './client-settings';
import type { Runner, Snapshot } from './runner';
import { composeTickInput, type RunnerStepOptions } from './step-options';
import { NO_COMMANDS, TickCommands } from './tick-commands';
import { hasComeOrGone, TickSeats } from './tick-seats';

const NO_OUTCOMES: readonly CommandOutcome[] = [];

/**
 * The PCG stream of `context.random`. A `createRandom(seed)` in `create` uses stream 0, and so
 * gives different numbers.
 */
const CONTEXT_RANDOM_STREAM = 1;

/** Everything that a run holds at one tick besides the game's own state. Immutable. */
export interface TickMeta {
  readonly tick: number;
  readonly random: RandomState;
  /** Which seats had a player in the latest tick. */
  readonly seated: readonly boolean[];
  /** Absent in a snapshot from another machine, and for a game without `entities`. */
  readonly hitboxes?: Hitboxes | undefined;
}

export class RunnerSnapshot implements Snapshot {
  readonly tick: number;

  constructor(
    /**
     * The runner that may load this snapshot. Unset once a later snapshot has reused the memory.
     */
    public owner: object | undefined,
    readonly meta: TickMeta,
    readonly saved: unknown,
    /** Undefined for a game that has only a `step`. */
    readonly rules?: SavedRules,
  ) {
    this.tick = meta.tick;
  }
}

/** The `Runner` implementation, with the extra members that drivers need. */
export class SimulationRunner<
  State = unknown,
  Input = unknown,
  Event extends GameEvent = GameEvent,
> implements Runner<State, Input, Event> {
  readonly store: StateStore<State>;
  meta: TickMeta;
  /**
   * Supplies the entities that a lag-compensated ray meets, in place of this runner's hitbox
   * history. A client sets it, because a client draws the server's past and not its own.
   */
  lagCompensatedEntities: ((lag: Lag) => readonly Entity[] | undefined) | undefined;
  /**
   * Whether inputs may carry a `Lag`, as on a server. If not, rays need only the latest hitboxes.
   */
  keepsPastHitboxes = false;
  /** What the rules read as `isAuthority`. A client that predicts sets it to false. */
  isAuthority = true;
  /** The input of the tick that ran last. */
  latestInput: TickInput | undefined;
  outcomes = NO_OUTCOMES;
  readonly #seats: TickSeats<Input>;
  #commands = NO_COMMANDS;
  readonly #rays = new RayCaster((lag) => this.lagCompensatedEntities?.(lag));
  /** Hear of each slot that runs inside the game's pipelines. */
  readonly observers = new LoopObservers();
  #rules: RulesRunner<State> | undefined;
  /** The pipelines as of the current tick, once something has needed them saved. */
  #savedRules: SavedRules | undefined;
  #ticksSinceLaggedRay = Infinity;
  #keepsOriginals = false;
  #disposed = false;

  /**
   * @param call - The public call to name when the game's code returns something invalid.
   * @param startsRules - False for a client, whose pipelines come with its first snapshot.
   * @param settings - From `requireSettings`, or for a client from `settingsForClients`.
   */
  constructor(
    readonly call: string,
    readonly game: ValidatedSimulation<State, Input, Event>,
    readonly seed: number,
    startsRules = true,
    readonly settings?: PackedData,
  ) {
    requireWhole(call, 'seed', seed, 0);
    this.#seats = new TickSeats(game);
    if (settings === WITHHELD_SETTINGS) this.game = withoutCreate(game);
    const state = this.game.create(seed, settings ? unpackData(settings) : undefined);
    if (state === undefined) fail(call, 'what create returns', 'a state', state);
    this.store = game.save
      ? new CustomStateStore(call, state, game)
      : new PlainStateStore(call, state, (last) => this.game.dispose?.(last), !hasRules(game));
    const seated = Array.from({ length: game.seats }, () => false);
    const random = createRandom(seed, CONTEXT_RANDOM_STREAM).state;
    try {
      this.meta = this.#withHitboxes({ tick: 0, random, seated });
      if (startsRules && hasRules(game)) this.#startRules();
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  get tick(): number {
    return this.meta.tick;
  }

  /** How many ticks before the latest a ray can look back. */
  get pastHitboxTicks(): number {
    return this.keepsPastHitboxes || this.lagCompensatedEntities ? Math.ceil(this.game.hz) : 0;
  }

  get state(): State {
    return this.store.state;
  }

  /** Has snapshots keep the very objects that the game made, so that a check can see them change. */
  keepOriginals(): void {
    this.#keepsOriginals = true;
    this.store.keepOriginals();
  }

  step(inputs: readonly (Input | undefined)[] = [], options?: RunnerStepOptions): readonly Event[] {
    const { seats, input: layout } = this.game;
    if (!Array.isArray(inputs)) fail('runner.step', 'inputs', 'an array, by seat', inputs);
    if (inputs.length > seats)
      fail('runner.step', 'inputs.length', `at most ${seats}`, inputs.length);
    const packed = Array.from({ length: seats }, (_, seat) => {
      const input = inputs[seat] as Input | undefined;
      return input === undefined ? undefined : { bytes: layout.pack(input, 'runner.step') };
    });
    if (options === undefined) {
      this.outcomes = NO_OUTCOMES;
      return this.advance(packed);
    }

    const [input, commands] = composeTickInput('runner.step', this.game, packed, options);
    const { isAuthority } = this;
    this.isAuthority = options.isAuthority ?? isAuthority;
    try {
      const events = this.advance(input);
      this.outcomes = commands.map((each) => (isRefusal(each) ? each : this.outcomeOf(each)));
      return events;
    } finally {
      this.isAuthority = isAuthority;
    }
  }

  /** Runs one tick like `step`, from packed and validated inputs: one entry for each seat. */
  advance(inputs: TickInput): readonly Event[] {
    this.#requireNotDisposed('runner.step');
    const { game, meta } = this;
    const tick = meta.tick + 1;
    const random = restoreRandom(meta.random);
    const events: Event[] = [];
    const seats = this.#seats.create(inputs, meta.seated);
    this.latestInput = inputs;
    this.#commands = game.commands && hasCommands(inputs) ? new TickCommands(inputs) : NO_COMMANDS;

    this.#rays.startTick();
    this.#savedRules = undefined;
    this.store.advance((state) => {
      const context = this.#createContext(tick, random, inputs, events);
      const next = this.#rules
        ? this.#rules.advance(state, seats, context)
        : game.step(state, seats, context);
      return next !== undefined ? next : fail(this.call, 'what step returns', 'a state', next);
    });
    for (let i = 0; i < events.length; i++) events[i] = this.store.detach(events[i]!);
    this.meta = {
      tick,
      random: random.state,
      seated: seats.some(hasComeOrGone) ? inputs.map((input) => input !== undefined) : meta.seated,
      hitboxes: meta.hitboxes?.add(this.#entitiesOfTick(), this.pastHitboxTicks),
    };
    return events;
  }

  /**
   * Strips the lags that no ray used from the latest tick's inputs, and the absences that the rules
   * cannot have seen. The stripped inputs produce the same tick.
   */
  withoutUnusedFields(inputs: TickInput): TickInput {
    const seats = inputs.map((input, seat) => {
      if (!input?.lag && !input?.isAway) return input;
      const { lag, isAway, ...rest } = input;
      return {
        ...rest,
        ...(lag && this.#rays.hasUsedLag(seat) && { lag }),
        ...(isAway && this.#seats.dependsOnAbsence && { isAway }),
      };
    });
    return withServerCommands(seats, inputs.serverCommands);
  }

  /** What became of a command, which must be one of the objects in the latest tick's input. */
  outcomeOf(command: PackedCommand): CommandOutcome {
    return this.#commands.outcomeOf(command, this.tick);
  }

  save(reuse?: Snapshot): RunnerSnapshot {
    this.#requireNotDisposed('runner.save');
    const reused = reuse === undefined ? undefined : this.#requireOwnSnapshot('runner.save', reuse);
    const rules = this.saveRules();
    if (reused) reused.owner = undefined;
    return new RunnerSnapshot(this, this.meta, this.store.save(reused?.saved), rules);
  }

  /** The game's pipelines as plain data, or undefined if it has none. */
  saveRules(): SavedRules | undefined {
    return (this.#savedRules ??= this.#rules?.save(this.state));
  }

  /** As `saveRules`, but for a game with a `view` only what the player in that seat may know. */
  saveRulesFor(seat: number): SavedRules | undefined {
    const whole = this.saveRules();
    return whole && hasView(this.game) ? this.#rules!.saveSeat(whole, seat) : whole;
  }

  load(snapshot: Snapshot): void {
    this.#requireNotDisposed('runner.load');
    const { meta, saved, rules } = this.#requireOwnSnapshot('runner.load', snapshot);
    // The pipelines are rebuilt first, so that rules which do not fit leave the run as it was.
    const rebuilt = rules && rules !== this.#savedRules ? this.#rebuildRules(rules) : this.#rules;
    this.store.load(saved);
    this.#rules = rebuilt;
    this.#savedRules = rules;
    this.meta = this.#withHitboxes(meta);
  }

  /** Like `load`, but always builds the pipelines anew, as another process would have to. */
  loadAfresh(snapshot: Snapshot): void {
    this.#savedRules = undefined;
    this.load(snapshot);
  }

  /**
   * Throws if a snapshot from elsewhere does not fit the game's code, and leaves the run as it is.
   * A game's own `load` hook is not tried, since it may write into the live state.
   */
  requireLoadable(snapshot: RunnerSnapshot): void {
    if (snapshot.rules) this.#rebuildRules(snapshot.rules);
    if (!this.game.save) this.game.entities?.(this.read(snapshot));
  }

  /** Returns a snapshot's state, for reading only. Its tables are borrowed from the snapshot. */
  read(snapshot: RunnerSnapshot): State {
    return this.store.read(snapshot.saved);
  }

  /** The checksum of a snapshot, or by default of the current tick. */
  checksum(snapshot?: RunnerSnapshot): number {
    this.#requireNotDisposed('runner.checksum');
    const { random, seated } = snapshot?.meta ?? this.meta;
    const parts = [this.store.checksum(snapshot?.saved), random, seated];
    const rules = snapshot ? snapshot.rules : this.saveRules();
    return hashTree(this.call, 'run', rules ? [...parts, rules] : parts);
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.#rules = undefined;
    this.store.dispose();
  }

  #createContext(tick: number, random: Random, inputs: TickInput, events: Event[]): Context {
    return {
      tick,
      random,
      emit: (event) => void events.push(requireEvent(event as Event)),
      raycast: (ray) => this.#raycast(ray, inputs),
      commands: this.#commands.list,
      refuse: this.#commands.refuse,
      isAuthority: this.isAuthority,
    };
  }

  /** Subscribes the game's pipelines. What they emit at once is part of the state at tick 0. */
  #startRules(): void {
    const { seated, random: seeded } = this.meta;
    const random = restoreRandom(seeded);
    const rules = (this.#rules = new RulesRunner(this.game, this.observers));
    const events: Event[] = [];
    rules.start(this.state, this.#createContext(0, random, [], events), events);
    this.meta = this.#withHitboxes({ tick: 0, random: random.state, seated });
  }

  #rebuildRules(saved: SavedRules): RulesRunner<State> {
    const rules = new RulesRunner(this.game, this.observers);
    rules.load(saved);
    return rules;
  }

  /**
   * The current entities, or a function that makes them once a ray needs them. Tables change in place,
   * so theirs cannot wait. While rays look back, making them now is cheaper than building old states again.
   */
  #entitiesOfTick(): readonly Entity[] | (() => readonly Entity[]) {
    const { store } = this;
    const isLookedBackAt = this.#ticksSinceLaggedRay++ < this.pastHitboxTicks;
    if (store.tableCount !== 0 || isLookedBackAt || this.#keepsOriginals) return this.#entities();
    const saved = store.save();
    return () => this.#entities(store.read(saved));
  }

  #entities(state = this.state): readonly Entity[] {
    const entities = this.game.entities!(state);
    if (!Array.isArray(entities)) fail(this.call, 'what entities returns', 'an array', entities);
    return entities;
  }

  #withHitboxes(meta: TickMeta): TickMeta {
    if (meta.hitboxes || !this.game.entities) return meta;
    return { ...meta, hitboxes: Hitboxes.start(meta.tick, this.#entities()) };
  }

  #raycast(ray: Ray, inputs: TickInput): Hit | undefined {
    requireObject('raycast', 'ray', ray);
    const { hitboxes } = this.meta;
    if (!hitboxes) throw new Error('raycast: the game has no `entities` for a ray to meet');
    const { seat } = ray;
    if (seat === undefined) return this.#rays.cast(hitboxes, ray);
    requireSeat('raycast', this.game, seat);
    const lag = inputs[seat]?.lag;
    if (!lag) return this.#rays.cast(hitboxes, ray);
    this.#ticksSinceLaggedRay = 0;
    return this.#rays.castWithLag(hitboxes, ray, seat, lag);
  }

  #requireNotDisposed(call: string): void {
    if (this.#disposed) throw new Error(`${call}: the runner has been disposed`);
  }

  #requireOwnSnapshot(call: string, snapshot: Snapshot): RunnerSnapshot {
    if (snapshot instanceof RunnerSnapshot && snapshot.owner === this) return snapshot;
    return fail(call, 'snapshot', 'one that this runner saved, and has not reused', snapshot);
  }
}

function requireEvent<Event extends GameEvent>(event: Event): Event {
  requireObject('emit', 'event', event);
  requireString('emit', 'event.type', event.type);
  if (typeof event.key !== 'string' && !Number.isFinite(event.key)) {
    fail('emit', 'event.key', 'a string or a finite number', event.key);
  }
  if (event.audience !== undefined && !Array.isArray(event.audience)) {
    fail('emit', 'event.audience', 'an array of seats', event.audience);
  }
  return event;
}
