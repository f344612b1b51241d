import { distinctUntilChanged, forkJoin, map, Observable, skipUntil, takeUntil } from 'rxjs';
import { fail } from '../../internal/validate';
import { disposed } from '../observables';
import type { OccludableLike, QueriedMesh } from './occlusion-internals';
import { occlusionPassOf } from './occlusion-pass';
import { requirePlainMesh } from './require-mesh';

const HINTS = { instances: 'its box does not cover them', levels: 'use showLevel' };

/**
 * While subscribed, skips each mesh whenever its bounding box is hidden behind other meshes. Emits
 * whether any of the meshes was drawn, after the first render and on each change. A mesh that is
 * disabled or outside the frustum counts as not drawn. The GPU's answers come a few frames late.
 *
 *     the door           open   shut      open
 *     occlusion(statue)  true ---- false ---- true
 *
 * A mesh with thin instances, or a merged one, is skipped as a whole. A query is itself a small
 * draw call, so occlusion pays off for heavy meshes. On an engine without queries nothing is
 * skipped. The stream completes when all of the meshes are disposed.
 */
export function occlusion(meshes: OccludableLike | readonly OccludableLike[]): Observable<boolean> {
  const all = readMeshes(meshes);

  return new Observable<boolean>((subscriber) => {
    const alive = all.filter((mesh) => !mesh.isDisposed());
    if (!alive.length) return subscriber.complete();

    const pass = occlusionPassOf(alive[0]!.getScene());
    const queries = alive.map((mesh) => pass.query(mesh, subscriber));
    return pass.rendered$
      .pipe(
        // A render that has drawn already says nothing about these meshes.
        skipUntil(pass.drawing$),
        map(() => queries.some((query) => query.visible)),
        distinctUntilChanged(),
        takeUntil(forkJoin(alive.map(disposed))),
      )
      .subscribe(subscriber);
  });
}

function readMeshes(meshes: OccludableLike | readonly OccludableLike[]): QueriedMesh[] {
  const all = [meshes].flat() as QueriedMesh[];
  for (const [index, mesh] of all.entries()) {
    const name = Array.isArray(meshes) ? `meshes[${index}]` : 'mesh';
    requirePlainMesh('occlusion', name, mesh, HINTS);
    if (mesh.getScene() !== all[0]!.getScene()) {
      fail('occlusion', name, 'in the same scene as the others', mesh.name);
    }
  }
  return all;
}
