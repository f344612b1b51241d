import type { Entity } from '../../sim/entities';
import type { SimulationRunner } from '../../sim/runner';

/** A move counts as a jump if it is this many times as long as the entity's move in the tick before. */
const JUMP_FACTOR = 2;

interface Track {
  x: number;
  y: number;
  z: number;
  squaredMove: number;
  tick: number;
}

/**
 * Finds the entities of the whole state that have just jumped or left. Only those can slide if a
 * client misses their absence, so between two snapshots a room needs only the views that hold one. A
 * sudden start counts as a jump too, which costs a look at those views and nothing else.
 */
export class JumpWatch {
  /** The entities that have jumped, and those that have left, in the latest tick. */
  readonly jumped = new Set<Entity['id']>();
  readonly left = new Set<Entity['id']>();
  readonly #tracks = new Map<Entity['id'], Track>();
  /** The store's saves of the tick before the latest, and of the latest. */
  #saves: [previous: unknown, latest: unknown] = [undefined, undefined];
  #readPrevious: (() => unknown) | undefined;

  /** Returns undefined for a game that has no such views, or whose earlier state cannot be read. */
  static of(runner: SimulationRunner): JumpWatch | undefined {
    const { game } = runner;
    return game.view && game.entities && !game.replicate && !game.save
      ? new JumpWatch(runner)
      : undefined;
  }

  private constructor(private readonly runner: SimulationRunner) {
    this.observeTick();
  }

  /** The state before the latest tick. */
  get previousState(): unknown {
    return this.#readPrevious!();
  }

  /** Call it after each tick. */
  observeTick(): void {
    const { game, store, tick } = this.runner;
    const [spare, previous] = this.#saves;
    this.#saves = [previous, store.save(spare)];
    this.#readPrevious = previous === undefined ? undefined : store.readLater(previous);

    this.jumped.clear();
    this.left.clear();
    for (const entity of game.entities!(store.peek())) this.#follow(entity, tick);
    for (const [id, track] of this.#tracks) if (track.tick !== tick) this.left.add(id);
    for (const id of this.left) this.#tracks.delete(id);
  }

  #follow({ id, pose }: Entity, tick: number): void {
    const { x, y, z } = pose.position;
    const track = this.#tracks.get(id);
    if (!track) return void this.#tracks.set(id, { x, y, z, squaredMove: 0, tick });
    const squaredMove = (x - track.x) ** 2 + (y - track.y) ** 2 + (z - track.z) ** 2;
    if (!(squaredMove <= JUMP_FACTOR ** 2 * track.squaredMove)) this.jumped.add(id);
    track.x = x;
    track.y = y;
    track.z = z;
    track.squaredMove = squaredMove;
    track.tick = tick;
  }
}
