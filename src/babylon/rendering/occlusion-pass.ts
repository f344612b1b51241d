import {
  distinctUntilChanged,
  filter,
  map,
  merge,
  type Observable,
  share,
  startWith,
  Subscription,
  switchMap,
  tap,
} from 'rxjs';
import { Emitter } from '../../internal/emitter';
import { type BabylonObservable, fromBabylon } from '../observables';
import type { DrawOrder, QueriedMesh, QueriedScene, RenderingManager } from './occlusion-internals';
import { distanceToBox, OcclusionQuery } from './occlusion-query';

const passes = new WeakMap<QueriedScene, OcclusionPass>();

export function occlusionPassOf(scene: QueriedScene): OcclusionPass {
  if (!passes.has(scene)) passes.set(scene, new OcclusionPass(scene));
  return passes.get(scene)!;
}

/**
 * Owns a scene's occlusion queries and the draw order that they need. A mesh has one query, however
 * many streams watch it.
 */
class OcclusionPass {
  /** Emits after each frame's rendering. While it has subscribers, queried meshes are drawn last. */
  readonly rendered$: Observable<unknown>;
  readonly #drawing = new Emitter<void>();
  /** Emits as the main camera starts to draw, while `rendered$` has subscribers. */
  readonly drawing$ = this.#drawing.asObservable();
  readonly #scene: QueriedScene;
  readonly #queries = new Map<QueriedMesh, { query: OcclusionQuery; refCount: number }>();
  /** Set during the main camera's draw phase. Unsubscribing restores the scene's own draw order. */
  #sortOverride: Subscription | undefined;
  /** Whether the scene has been rendered into one of the engine's views in this frame. */
  #isPastFirstView = false;

  constructor(scene: QueriedScene) {
    this.#scene = scene;
    const engine = scene.getEngine();
    // With views, a frame renders the scene several times, and is over only when the engine's is.
    const frameOver$ = merge(
      fromBabylon(scene.onAfterRenderObservable).pipe(
        tap(() => (this.#isPastFirstView = Boolean(engine.activeView))),
        filter(() => !this.#isPastFirstView),
      ),
      fromBabylon(engine.onEndFrameObservable).pipe(filter(() => this.#isPastFirstView)),
    );
    let hooks: Subscription;
    this.rendered$ = frameOver$.pipe(
      tap({
        subscribe: () => (hooks = this.#hook()),
        next: () => this.#endFrame(),
        finalize: () => hooks.unsubscribe(),
      }),
      share(),
    );
  }

  /** The mesh's query, which lasts until every `owner` is unsubscribed. */
  query(mesh: QueriedMesh, owner: Subscription): OcclusionQuery {
    const entry = this.#queries.get(mesh) ?? {
      query: new OcclusionQuery(mesh, () => this.#sortOverride !== undefined),
      refCount: 0,
    };
    this.#queries.set(mesh, entry);
    entry.refCount++;
    owner.add(() => {
      if (--entry.refCount) return;
      this.#queries.delete(mesh);
      entry.query.dispose();
    });
    return entry.query;
  }

  #hook(): Subscription {
    const scene = this.#scene;
    const hooks = new Subscription(() => {
      this.#restoreSort();
      this.#isPastFirstView = false;
    });
    const restored$ = fromBabylon(scene.getEngine().onContextRestoredObservable);
    hooks.add(drawPhases(scene).subscribe((manager) => this.#enterPhase(manager)));
    hooks.add(restored$.subscribe(() => this.#onContextRestored()));
    // The context may have been lost since an earlier query, while this pass had no subscribers.
    const boxIndices = takeBoxIndices(scene);
    if (boxIndices) scene.getEngine()._releaseBuffer(boxIndices);
    return hooks;
  }

  /** One query cannot answer for two cameras, so all but the first draw whatever they face. */
  #enterPhase(manager: RenderingManager | undefined): void {
    this.#restoreSort();
    if (!manager) return;
    const scene = this.#scene;
    const { activeCamera, activeCameras } = scene;
    const isFirstCamera = (activeCameras?.length ?? 0) < 2 || activeCamera === activeCameras![0];
    if (isFirstCamera && !this.#isPastFirstView) {
      this.#sortQueriedLast(manager);
      this.#drawing.emit();
      return;
    }
    for (const [mesh, { query }] of this.#queries) if (scene.isActiveMesh(mesh)) query.markDrawn();
  }

  #endFrame(): void {
    this.#isPastFirstView = false;
    for (const { query } of this.#queries.values()) query.endFrame();
  }

  /** A query that was under way when the context was lost is never answered. */
  #onContextRestored(): void {
    for (const { query } of this.#queries.values()) query.reset();
    takeBoxIndices(this.#scene);
  }

  /** A query sees only what is drawn before it: so queried meshes go last, the nearest first. */
  #sortQueriedLast(renderingManager: RenderingManager): void {
    const { activeCamera } = this.#scene;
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

    this.#sortOverride = new Subscription();
    for (const id of groupIds) {
      const group = renderingManager.getRenderingGroup(id);
      const { _opaqueSortCompareFn: opaque, _alphaTestSortCompareFn: alphaTest } = group;
      group.opaqueSortCompareFn = queriedLast(opaque);
      group.alphaTestSortCompareFn = queriedLast(alphaTest);
      this.#sortOverride.add(() => {
        group.opaqueSortCompareFn = opaque;
        group.alphaTestSortCompareFn = alphaTest;
      });
    }
  }

  #restoreSort(): void {
    this.#sortOverride?.unsubscribe();
    this.#sortOverride = undefined;
  }
}

/**
 * Takes the index buffer of the queries' box away from Babylon, which then makes a new one. Babylon
 * does not rebuild that buffer after a lost context, and with a dead one every box seems hidden.
 */
function takeBoxIndices(scene: QueriedScene): unknown {
  const renderer = scene.getEngine().getCaps().supportOcclusionQuery
    ? scene.getBoundingBoxRenderer?.()
    : undefined;
  const buffer = renderer?._fillIndexBuffer;
  if (renderer) renderer._fillIndexBuffer = null;
  return buffer;
}

/**
 * Emits a rendering manager as it starts to draw a camera's meshes, and `undefined` when it has
 * finished. Under a frame graph the scene's own draw phase never runs, and the graph's main object
 * renderer has one instead. A scene may gain, change or lose its graph between any two renders.
 */
function drawPhases(scene: QueriedScene): Observable<RenderingManager | undefined> {
  return fromBabylon(scene.onBeforeRenderObservable).pipe(
    startWith(undefined),
    map(() => scene.frameGraph?.findMainObjectRenderer()?.objectRenderer),
    distinctUntilChanged(),
    switchMap((renderer) =>
      renderer
        ? phasesOf(
            renderer.renderingManager,
            renderer.onBeforeRenderingManagerRenderObservable,
            renderer.onAfterRenderingManagerRenderObservable,
          )
        : phasesOf(
            scene.renderingManager,
            scene.onBeforeDrawPhaseObservable,
            scene.onAfterDrawPhaseObservable,
          ),
    ),
  );
}

function phasesOf(
  manager: RenderingManager,
  started: BabylonObservable<unknown>,
  finished: BabylonObservable<unknown>,
): Observable<RenderingManager | undefined> {
  return merge(
    fromBabylon(started).pipe(map(() => manager)),
    fromBabylon(finished).pipe(map(() => undefined)),
  );
}
