import { defer, finalize, type MonoTypeOperatorFunction, takeUntil, tap } from 'rxjs';
import { forEachOrReport } from '../../internal/emitter';
import {
  describe,
  fail,
  requireFunction,
  requireKnownOptions,
  requireObject,
} from '../../internal/validate';
import { type DisposableLike, disposed, isDisposable } from '../observables';

/** How entities become views: meshes, or whatever else stands for them in the scene. */
export interface EntityBinding<T, View> {
  /** Returns the entity's identity, which must stay the same from one list to the next. */
  key: (entity: T) => unknown;
  create: (entity: T) => View;
  /** Called for each entity of each list, also straight after `create`. */
  update: (view: View, entity: NoInfer<T>) => void;
  /**
   * Disposes a view, and receives the entity as it was last drawn. The default calls the view's own
   * `dispose`.
   */
  dispose?: (view: View, entity: NoInfer<T>) => void;
}

/**
 * Keeps one view for each entity of a list, in linear time, and passes the list on. When the
 * pipeline ends in any way, or the scene is disposed, the remaining views are disposed.
 *
 *     lists     [a]   [a b]   [b]   |
 *     create     a       b
 *     update     a     a b     b
 *     dispose                  a    b
 *
 * @example
 * enemies$
 *   .pipe(
 *     interpolate(world, lerpByKey(({ id }) => id, lerpPose)),
 *     bindEntities(scene, {
 *       key: ({ id }) => id,
 *       create: () => model.createInstance('enemy'),
 *       update: setPose,
 *     }),
 *   )
 *   .subscribe();
 */
export function bindEntities<T, View>(
  scene: DisposableLike,
  binding: EntityBinding<T, View>,
): MonoTypeOperatorFunction<readonly T[]> {
  if (!isDisposable(scene)) fail('bindEntities', 'scene', 'a Babylon scene or node', scene);
  requireObject('bindEntities', 'binding', binding);
  requireKnownOptions('bindEntities', binding, ['key', 'create', 'update', 'dispose']);
  const { key, create, update, dispose = disposeView } = binding;
  const callbacks = { key, create, update, dispose };
  for (const [name, callback] of Object.entries(callbacks))
    requireFunction('bindEntities', name, callback);

  return (lists) =>
    defer(() => {
      const views = new EntityViews(callbacks);
      return lists.pipe(
        tap((entities) => views.sync(entities)),
        takeUntil(disposed(scene)),
        finalize(() => views.close()),
      );
    });
}

class EntityViews<T, View> {
  readonly #binding: Required<EntityBinding<T, View>>;
  readonly #entries = new Map<unknown, { readonly view: View; entity: T; lastSeen: number }>();
  #generation = 0;
  #closed = false;

  constructor(binding: Required<EntityBinding<T, View>>) {
    this.#binding = binding;
  }

  sync(entities: readonly T[]): void {
    if (!Array.isArray(entities)) fail('bindEntities', 'each value', 'an array', entities);
    const generation = ++this.#generation;
    for (const entity of entities) {
      this.#syncEntity(entity, generation);
      // A callback has ended the pipeline, perhaps while making a view.
      if (this.#closed) return this.close();
    }
    if (this.#entries.size === entities.length) return;
    for (const [id, { lastSeen }] of this.#entries) if (lastSeen < generation) this.#remove(id);
  }

  close(): void {
    this.#closed = true;
    forEachOrReport(this.#entries.keys(), (id) => this.#remove(id));
  }

  #syncEntity(entity: T, generation: number): void {
    const { key, create, update } = this.#binding;
    const id = key(entity);
    if (id === undefined) fail('bindEntities', "an entity's key", 'defined', id);
    let entry = this.#entries.get(id);
    if (entry?.lastSeen === generation) {
      throw new Error(`bindEntities: two entities have the key ${describe(id)}`);
    }
    if (!entry)
      this.#entries.set(id, (entry = { view: create(entity), entity, lastSeen: generation }));
    entry.entity = entity;
    entry.lastSeen = generation;
    if (!this.#closed) update(entry.view, entity);
  }

  #remove(id: unknown): void {
    const entry = this.#entries.get(id);
    if (!entry) return;
    this.#entries.delete(id);
    this.#binding.dispose(entry.view, entry.entity);
  }
}

function disposeView(view: unknown): void {
  const owner = view as { dispose?: () => void } | undefined;
  if (typeof owner?.dispose !== 'function') {
    fail('bindEntities', 'a view', 'disposable when the binding has no dispose', view);
  }
  owner.dispose();
}
