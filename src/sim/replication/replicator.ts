import { isTable, type ReadableTable } from '../../columns/table';
import { isPlainObject } from '../../internal/data';
import { fail } from '../../internal/validate';
import type { Entity } from '../entities';
import type { SimulationRunner } from '../runner';
import { Collection, type ItemVersion, type Predictor } from './collection';
import type { Point } from './item';
import { type CheckedRules, rulesOf } from './rules';
import { Scene } from './scene';

/** How long an item that no viewer meets is remembered, at least. */
const MEMORY_SECONDS = 10;

/** Who looks: the player in a seat, or a spectator, who may follow a seat. */
export interface Interest {
  readonly seat: number | undefined;
  readonly isPlayer: boolean;
}

/** What one viewer is sent of one tick's state. */
export interface Selection {
  /** The rest of the view as plain data, in which each declared collection is empty. */
  readonly rest: unknown;
  /** The visible items of each collection, in the order of `rulesOf`. */
  readonly items: readonly (readonly ItemVersion[])[];
  /** The points that the viewer looks from. */
  readonly eyes: readonly Point[];
}

interface DeclaredCollection {
  readonly collection: Collection;
  /** The state's own collection, which all viewers share. */
  readonly whole: Scene;
  /** The list that a `view` has put in its place, for one viewer at a time. */
  readonly viewed: Scene;
  /** The serial of `whole` when records were last dropped. */
  sweptAt: number;
}

/** Cuts a runner's ticks down to what each viewer may see, by the game's `replicate`. */
export class Replicator {
  readonly rules: readonly CheckedRules[];
  readonly #declared: readonly DeclaredCollection[];
  readonly #predictors = new Map<Entity['id'], Predictor>();
  #state: Record<string, unknown> = {};
  #sweptTick = 0;

  /** Throws if the rules do not fit the runner's state. */
  constructor(private readonly runner: SimulationRunner) {
    this.rules = rulesOf(runner.game.replicate);
    this.#declared = this.rules.map((rules) => {
      const where = `${runner.call}: game.replicate.${rules.name}`;
      return {
        collection: new Collection(where, rules, this.#predictors),
        whole: new Scene(where, rules),
        viewed: new Scene(where, rules),
        sweptAt: 0,
      };
    });
    this.startTick();
  }

  /**
   * Looks at the runner's present tick. Call it after each step or load, before `select`. Returns the
   * entities of the whole state, which are valid until the next step.
   */
  startTick(): readonly Entity[] {
    const { call, game, store, tick } = this.runner;
    const state = store.peek();
    if (!isPlainObject(state)) fail(call, 'the state of a game with replicate', 'an object', state);
    this.#state = state;
    const entities = game.entities?.(state) ?? [];
    this.#notePredictors(entities);

    const isSweepDue = tick - this.#sweptTick >= MEMORY_SECONDS * game.hz;
    if (isSweepDue) this.#sweptTick = tick;
    for (const each of this.#declared) {
      const { serial } = each.whole.show(state[each.collection.rules.name]);
      if (!isSweepDue) continue;
      each.collection.forgetBefore(each.sweptAt);
      each.sweptAt = serial;
    }
    return entities;
  }

  /**
   * Applies the rules to a view of the present tick.
   *
   * @param view - The state, or what the game's `view` or `spectatorView` has made of it.
   * @param before - The same viewer's previous selection.
   */
  select(view: unknown, { seat, isPlayer }: Interest, before?: Selection): Selection {
    const { call, store } = this.runner;
    if (!isPlainObject(view)) fail(call, 'the view of a game with replicate', 'an object', view);
    const outlook = { seat, isPlayer, eyes: seat === undefined ? [] : this.#eyesOf(seat) };
    const rest = { ...view };
    const tables: ReadableTable[] = [];

    const items = this.#declared.map(({ collection, whole, viewed }, index) => {
      const { name } = collection.rules;
      const shown = view[name];
      if (shown == null) return [];
      if (isTable(shown)) tables.push(shown);
      else rest[name] = [];
      const scene = shown === this.#state[name] ? whole : viewed.show(shown);
      return collection.select(scene, outlook, before?.items[index] ?? []);
    });
    return { rest: store.toSent(rest, tables), items, eyes: outlook.eyes };
  }

  #eyesOf(seat: number): Point[] {
    const eyes: Point[] = [];
    for (const { collection, whole } of this.#declared)
      if (collection.rules.isViewer) for (const eye of whole.positionsOwnedBy(seat)) eyes.push(eye);
    return eyes;
  }

  /**
   * A prediction that starts from rounded values is corrected by every snapshot. So an item is sent
   * unrounded to whoever predicts the entity with the same id, or rides on it.
   */
  #notePredictors(entities: readonly Entity[]): void {
    const predictors = this.#predictors;
    if (predictors.size) predictors.clear();
    const note = (id: Entity['id'], predictor: Predictor): void =>
      void predictors.set(
        id,
        (predictors.get(id) ?? predictor) === predictor ? predictor : 'everyone',
      );
    for (const entity of entities) {
      const predictor = entity.predicted ? 'everyone' : entity.owner;
      if (predictor === undefined) continue;
      note(entity.id, predictor);
      if (entity.parent !== undefined) note(entity.parent, predictor);
    }
  }
}
