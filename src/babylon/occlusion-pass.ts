import { type Observable, share, Subscription, tap } from 'rxjs';
import { fromBabylon } from './from-babylon';
import { distanceToBox, OcclusionQuery } from './occlusion-query';
import type { DrawOrder, QueriedMesh, QueriedScene } from './occlusion-types';

const passes = new WeakMap<QueriedScene, OcclusionPass>();

export function occlusionPassOf(scene: QueriedScene): OcclusionPass {
  if (!passes.has(scene)) passes.set(scene, new OcclusionPass(scene));
  return passes.get(scene)!;
}

/** A scene's queries, one a mesh however many streams watch it, and the order that they need. */
class OcclusionPass {
  /** Emits after each render. While it has subscribers, queried meshes are drawn last. */
  readonly rendered$: Observable<unknown>;
  readonly #scene: QueriedScene;
  readonly #queries = new Map<QueriedMesh, { query: OcclusionQuery; users: number }>();
  /** Set during a camera's draw phase: the way back to the scene's own order. */
  #sorted: Subscription | undefined;

  constructor(scene: QueriedScene) {
    this.#scene = scene;
    let hooks: Subscription;
    this.rendered$ = fromBabylon(scene.onAfterRenderObservable).pipe(
      tap({
        subscribe: () => {
          hooks = fromBabylon(scene.onBeforeDrawPhaseObservable).subscribe(() => this.#sort());
          hooks.add(fromBabylon(scene.onAfterDrawPhaseObservable).subscribe(() => this.#unsort()));
        },
        next: () => this.#queries.forEach(({ query }) => query.settle()),
        finalize: () => {
          hooks.unsubscribe();
          this.#unsort();
        },
      }),
      share(),
    );
  }

  /** The mesh's query, which lasts until every `user` of it is unsubscribed. */
  query(mesh: QueriedMesh, user: Subscription): OcclusionQuery {
    const entry = this.#queries.get(mesh) ?? {
      query: new OcclusionQuery(mesh, () => this.#sorted !== undefined),
      users: 0,
    };
    this.#queries.set(mesh, entry);
    entry.users++;
    user.add(() => {
      if (--entry.users) return;
      this.#queries.delete(mesh);
      entry.query.dispose();
    });
    return entry.query;
  }

  /** A query sees only what is drawn before it: so queried meshes go last, the nearest first. */
  #sort(): void {
    this.#unsort();
    const { activeCamera, renderingManager } = this.#scene;
    const ranks = new Map<QueriedMesh, number>();
    const groupIds = new Set<number>();
    for (const mesh of this.#queries.keys()) {
      ranks.set(mesh, distanceToBox(activeCamera, mesh));
      groupIds.add(mesh.renderingGroupId);
    }
    const queriedLast =
      (otherwise: DrawOrder): DrawOrder =>
      (a, b) =>
        (ranks.get(a.getMesh()) ?? -1) - (ranks.get(b.getMesh()) ?? -1) || otherwise(a, b);

    this.#sorted = new Subscription();
    for (const id of groupIds) {
      const group = renderingManager.getRenderingGroup(id);
      const { _opaqueSortCompareFn: opaque, _alphaTestSortCompareFn: alphaTest } = group;
      group.opaqueSortCompareFn = queriedLast(opaque);
      group.alphaTestSortCompareFn = queriedLast(alphaTest);
      this.#sorted.add(() => {
        group.opaqueSortCompareFn = opaque;
        group.alphaTestSortCompareFn = alphaTest;
      });
    }
  }

  #unsort(): void {
    this.#sorted?.unsubscribe();
    this.#sorted = undefined;
  }
}
